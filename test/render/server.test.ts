import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { withClient } from '../support/languageClient';
import { slice, WRONG_TYPE } from '../support/manifests';
import { inScratch } from '../support/scratch';
import { standInPrograms } from './standIn';
import { lacksPrograms, servingChart } from './support';

const VALUES = 'replicas: 2\ncount: 1\nclassName: cards\n';
const FILES = { ...servingChart(VALUES), 'serve/rack.yaml': slice(6) };
const NAME = 'serve/values.yaml';
const trust = (isTrusted) => ({ initializationOptions: { isTrusted, syntaxCheckedElsewhere: [] } });

async function until(condition) {
  while (!(await condition())) await sleep(20);
}

function withStandIn(options, script, use) {
  return inScratch({}, (bin) =>
    inScratch(FILES, (folder) => {
      const runs = standInPrograms(bin, ['helm'], script);
      return withClient(folder, { ...options, env: { PATH: bin } }, (client) => use(client, runs));
    }),
  );
}

/** Opens the values, and waits until the server has done all that follows from that. */
async function openAndSettle(client) {
  await client.open(NAME, VALUES);
  await client.open('flags.yaml', WRONG_TYPE);
  await client.diagnostics('flags.yaml', ({ length }) => length > 0);
  return client.request('kubefit/releases', { uri: client.uri(NAME) });
}

test('in an untrusted workspace no program runs, even on request, until trust is granted', () =>
  withStandIn({ ...trust(false), settings: { kubefit: { autoRender: true } } }, '', async (client, runs) => {
    const [{ uri }] = await openAndSettle(client);
    expect(await client.request('kubefit/renderedText', { uri })).toMatch(/only in a trusted workspace/);
    expect(runs()).toEqual([]);
    await client.notify('kubefit/trustGranted');
    await until(() => runs().length > 0);
  }));

test('with autoRender off, only Show Rendered runs one', () =>
  withStandIn(
    { ...trust(true), settings: { kubefit: { autoRender: false } } },
    'console.log("# output")',
    async (client, runs) => {
      const [{ uri }] = await openAndSettle(client);
      await sleep(300);
      expect(runs()).toEqual([]);
      expect(await client.request('kubefit/renderedText', { uri })).toBe('# output\n');
    },
  ));

test('an editor that knows no trust must switch rendering on', () =>
  withStandIn({}, '', async (client, runs) => {
    const [{ uri }] = await openAndSettle(client);
    await client.request('kubefit/renderedText', { uri });
    expect(runs()).toEqual([]);
    client.settings.kubefit = { autoRender: true };
    await client.notify('workspace/didChangeConfiguration', { settings: null });
    await until(() => runs().length > 0);
  }));

test('an edit ends the render under way, and so does a shutdown', async () => {
  const isAlive = ({ pid }) => {
    try {
      return process.kill(pid, 0);
    } catch {
      return false;
    }
  };
  const last = await withStandIn(trust(true), 'setTimeout(() => {}, 25_000)', async (client, runs) => {
    await client.open(NAME, VALUES);
    await until(() => runs().length === 1);
    await client.change(NAME, { text: `${VALUES}# more\n` });
    await until(() => runs().length === 2 && !isAlive(runs()[0]));
    expect(isAlive(runs()[1])).toBe(true);
    return runs()[1];
  });
  await expect.poll(() => isAlive(last), { timeout: 10_000 }).toBe(false);
});

describe.skipIf(lacksPrograms)('in a trusted workspace', () => {
  const inEditor = (use) => inScratch(FILES, (folder) => withClient(folder, trust(true), use));
  const titles = async (client, name) => (await client.ask('codeLens', name)).map(({ command }) => command.title);

  test('an unsaved count moves the warning, the lenses and the hover, and has its fix', () =>
    inEditor(async (client) => {
      await client.open(NAME, VALUES);
      await until(async () => /^✓ serve: 2 of 2 pods/.test(await titles(client, NAME)));
      await client.change(NAME, { text: VALUES.replace('replicas: 2', 'replicas: 8') });
      const [warning] = await client.diagnostics(NAME, ({ length }) => length > 0);
      expect(warning).toMatchObject({ code: 'does-not-fit', range: { start: { line: 0, character: 10 } } });
      expect(await titles(client, NAME)).toEqual([expect.stringMatching(/^✗ serve: 6 of 8 pods/)]);
      expect(await titles(client, 'serve/templates/claim.yaml')).toEqual([expect.stringMatching(/^✓ serve: Fits/)]);

      const hover = await client.ask('hover', NAME, { position: { line: 1, character: 7 } });
      expect(hover.contents.value).toMatch(/\*\*serve\*\* · ResourceClaimTemplate[^]*6 of 8 pods/);
      const [fix] = await client.ask('codeAction', NAME, { range: warning.range, context: { diagnostics: [] } });
      expect(fix.edit.documentChanges).toMatchObject([
        { textDocument: { uri: client.uri(NAME) }, edits: [{ newText: '6' }] },
      ]);

      // The warning does not wait for the render to move with its line.
      await client.change(NAME, { text: `# A note.\n\n${VALUES.replace('replicas: 2', 'replicas: 8')}` });
      expect(await client.diagnostics(NAME)).toMatchObject([{ range: { start: { line: 2 } } }]);
      expect(client.logged).toEqual([]);
    }));

  test('the output has its findings, and leads back to the source', () =>
    inEditor(async (client) => {
      await client.open(NAME, VALUES.replace('count: 1', 'count: -1'));
      const [{ uri }] = await client.request('kubefit/releases', { uri: client.uri(NAME) });
      const text = await client.request('kubefit/renderedText', { uri });
      await client.open(uri, text);
      const [error] = await client.diagnostics(uri, ({ length }) => length > 0);
      expect(text.split('\n')[error.range.start.line].trim()).toBe('count: -1');
      const sourceOf = async (character) =>
        (await client.ask('definition', uri, { position: { line: error.range.start.line, character } }))[0];
      expect(await sourceOf(error.range.start.character)).toMatchObject({
        uri: client.uri(NAME),
        range: { start: { line: 1, character: 7 } },
      });
      expect(await sourceOf(error.range.start.character - 4)).toMatchObject({
        uri: client.uri('serve/templates/claim.yaml'),
        range: { start: { line: 11 } },
      });
      expect(await client.ask('codeAction', uri, { range: error.range, context: { diagnostics: [] } })).toEqual([]);
    }));
});
