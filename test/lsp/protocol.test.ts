import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver/node';
import { claim, documents, request } from '../preview/fixtures';
import { withClient } from '../support/languageClient';
import { MIGRATED_CLAIM, OLD_CLAIM, POD, TWO_CARDS, WRONG_TYPE, slice } from '../support/manifests';
import { inScratch, writeFiles } from '../support/scratch';

const session = (files, options, use) => inScratch(files, (folder) => withClient(folder, options, use));
const count = (wanted) => (diagnostics) => diagnostics.length === wanted;
const START = { line: 0, character: 15 };

test("a slice's edits, deletion and return reach a claim in another file", () =>
  session({ 'rack.yaml': slice(1) }, {}, async (client) => {
    await client.open('claim.yaml', TWO_CARDS);
    expect(await client.diagnostics('claim.yaml', count(1))).toMatchObject([{ severity: 2, source: 'kubefit' }]);
    await client.open('rack.yaml', slice(2));
    await client.diagnostics('claim.yaml', count(0));
    await client.notify('textDocument/didClose', { textDocument: { uri: client.uri('rack.yaml') } });
    await client.diagnostics('claim.yaml', count(1));

    rmSync(join(client.folder, 'rack.yaml'));
    await client.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: client.uri('rack.yaml'), type: 3 }] });
    await client.diagnostics('claim.yaml', count(0));
    writeFiles(client.folder, { 'renamed.yaml': slice(1) });
    await client.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: client.uri('renamed.yaml'), type: 1 }] });
    await client.diagnostics('claim.yaml', count(1));
  }));

test('a driver schema that is not open is found, with its sample', () => {
  const schema = readFileSync(new URL('../formats/driver-1-additions.yaml', import.meta.url), 'utf8');
  const config = 'inventory: [sample:chips.example.org]\n';
  return session({ 'vendor/chips.kubefit-driver.yaml': schema, '.kubefit.yaml': config }, {}, async (client) => {
    await client.open('.kubefit.yaml', `${config}stok: true\n`);
    const isStray = (diagnostics) => diagnostics.length === 1 && diagnostics[0].message.includes('stok');
    await client.diagnostics('.kubefit.yaml', isStray);
    await client.open('claim.yaml', documents(claim([request({ deviceClassName: 'chips', count: 2 })])));
    const [{ command }] = await client.ask('codeLens', 'claim.yaml');
    expect(command.title).toMatch(/Fits on 3 of 3 nodes.*chips.example.org/);
  });
});

test('a client that pulls is asked to pull again, and gets no push', () => {
  const capabilities = { textDocument: { diagnostic: {} }, workspace: { diagnostics: { refreshSupport: true } } };
  return session(
    { 'rack.yaml': slice(2) },
    { capabilities },
    async (client, { capabilities: { diagnosticProvider } }) => {
      expect(diagnosticProvider.interFileDependencies).toBe(true);
      await client.open('claim.yaml', TWO_CARDS);
      expect(await client.ask('diagnostic', 'claim.yaml')).toEqual({ kind: 'full', items: [] });
      const refreshed = once(client, 'workspace/diagnostic/refresh');
      await client.open('rack.yaml', slice(1));
      await refreshed;
      expect((await client.ask('diagnostic', 'claim.yaml')).items).toHaveLength(1);
      expect(client.published.size).toBe(0);
    },
  );
});

test('fixes carry the version that they were made for, in untitled text too', () =>
  session({}, {}, async (client) => {
    await client.open('untitled:Untitled-1', '');
    await client.change('untitled:Untitled-1', { text: OLD_CLAIM });
    for (const only of [['quickfix'], ['source.fixAll']]) {
      const [action] = await client.ask('codeAction', 'untitled:Untitled-1', {
        range: { start: START, end: START },
        context: { diagnostics: [], only },
      });
      const [{ textDocument, edits }] = action.edit.documentChanges;
      expect(textDocument).toEqual({ uri: 'untitled:Untitled-1', version: 2 });
      expect(TextDocument.applyEdits(TextDocument.create('', '', 0, OLD_CLAIM), edits)).toBe(MIGRATED_CLAIM);
    }
  }));

test('a rename is refused, once, if a closed file changed behind the back of the server', () =>
  session({ 'pod.yaml': POD }, {}, async (client) => {
    await client.open('claim.yaml', TWO_CARDS);
    const rename = () => client.ask('rename', 'claim.yaml', { position: { line: 3, character: 10 }, newName: 'pair' });
    const lineInPod = ({ documentChanges }) =>
      documentChanges.find(({ textDocument }) => textDocument.uri.endsWith('pod.yaml')).edits[0].range.start.line;
    expect(lineInPod(await rename())).toBe(7);
    writeFiles(client.folder, { 'pod.yaml': `# moved down\n${POD}` });
    await expect(rename()).rejects.toThrow('changed on disk');
    expect(lineInPod(await rename())).toBe(8);
  }));

test('a migration sees unsaved text, tells safe from unsafe, and can be cancelled', () =>
  session({ 'a.yaml': 'saved: text\n', 'pod.yaml': POD.replace('image', 'imgae') }, {}, async (client) => {
    await client.open('a.yaml', OLD_CLAIM);
    const params = { folders: [client.uri('')] };
    const { safe, all } = await client.request('kubefit/migrateWorkspace', params);
    const texts = ({ files }) =>
      files.map(({ before, edits }) => TextDocument.applyEdits(TextDocument.create('', '', 0, before), edits));
    expect([texts(safe), texts(all)]).toEqual([[MIGRATED_CLAIM], [MIGRATED_CLAIM, POD]]);

    writeFiles(client.folder, Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`more/${i}.yaml`, OLD_CLAIM])));
    const cancellation = new CancellationTokenSource();
    const request = client.connection.sendRequest('kubefit/migrateWorkspace', params, cancellation.token);
    cancellation.cancel();
    await expect(request).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
  }));

test('what is left after a migration covers closed files and unsaved text', () =>
  session({ 'a.yaml': OLD_CLAIM, 'closed.yaml': WRONG_TYPE }, {}, async (client) => {
    await client.open('a.yaml', MIGRATED_CLAIM);
    expect(await client.request('kubefit/leftOver', { folders: [client.uri('')] })).toMatchObject([
      { uri: client.uri('closed.yaml'), range: { start: { line: 5 } }, message: expect.stringContaining('a string') },
    ]);
  }));

test('each folder has its own settings, which apply without a restart', () =>
  session({ 'a/.keep': '', 'b/.keep': '' }, { folders: ['a', 'b'] }, async (client) => {
    for (const name of ['a/map.yaml', 'b/map.yaml']) await client.open(name, WRONG_TYPE);
    await client.diagnostics('b/map.yaml', count(1));
    client.settings = { [client.uri('b')]: { kubefit: { rules: { 'wrong-type': 'off' } } } };
    await client.notify('workspace/didChangeConfiguration', { settings: null });
    await client.diagnostics('b/map.yaml', count(0));
    expect(await client.diagnostics('a/map.yaml')).toHaveLength(1);
  }));

test("beside Red Hat's YAML extension nothing is doubled", () => {
  const initializationOptions = { syntaxCheckedElsewhere: ['yaml'], kubernetesSchemaGlobs: ['*.yaml'] };
  return session({}, { initializationOptions }, async (client) => {
    await client.open('map.yaml', `${WRONG_TYPE}  a: b\n  c: d: e\n`);
    const position = { line: 2, character: 2 };
    const codes = (diagnostics) => diagnostics.map(({ code }) => code);
    expect(codes(await client.diagnostics('map.yaml'))).toEqual(['wrong-type']);
    expect(await client.ask('hover', 'map.yaml', { position })).toBeNull();

    await client.notify('kubefit/neighboursChanged', {});
    expect(codes(await client.diagnostics('map.yaml', count(2)))).toEqual(['wrong-type', 'yaml-syntax']);
    expect(await client.ask('hover', 'map.yaml', { position })).not.toBeNull();
  });
});

test("an action's title has no backticks, which an editor would show", () =>
  session({}, {}, async (client) => {
    const container = '{ name: a, image: a, securityContext: { capabilities: { add: [SYS_TIME] } } }';
    await client.open(
      'pod.yaml',
      `apiVersion: v1\nkind: Pod\nmetadata: { name: a }\nspec: { hostUsers: false, containers: [${container}] }\n`,
    );
    const [{ range }] = await client.diagnostics('pod.yaml');
    const titles = (await client.ask('codeAction', 'pod.yaml', { range, context: { diagnostics: [] } })).map(
      ({ title }) => title,
    );
    expect(titles).toContain('Remove SYS_TIME');
    expect(titles.join()).not.toContain('`');
  }));

test('ranges count UTF-16 units, and a diagnostic links to its rule', () =>
  session({}, {}, async (client) => {
    await client.open(
      'map.yaml',
      'apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: a}\r\ndata: {a: 😀, b: 1}\r\n',
    );
    expect(await client.diagnostics('map.yaml')).toMatchObject([
      {
        range: { start: { line: 3, character: 17 }, end: { line: 3, character: 18 } },
        codeDescription: { href: expect.stringMatching(/docs\/rules.md#wrong-type$/) },
      },
    ]);
  }));
