// Runs inside a real extension host, on the workspace that run.ts makes.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { MIGRATED_CLAIM, WRONG_TYPE } from '../support/manifests';

const { commands, languages, window, workspace, Position, Range, Uri } = vscode;
const uriOf = (name) => Uri.joinPath(workspace.workspaceFolders[0].uri, name);
const open = async (name) => (await window.showTextDocument(uriOf(name), { preview: false })).document;
const positionOf = (document, text) => document.positionAt(document.getText().indexOf(text) + 1);
const findingsOf = (uri) => languages.getDiagnostics(uri).filter(({ source }) => source === 'kubefit');

async function eventually(check) {
  for (const deadline = Date.now() + 60_000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const expectRules = (uri, rules) =>
  eventually(() =>
    assert.deepEqual(
      findingsOf(uri).map(({ code }) => code.value),
      rules,
    ),
  );

const expectHover = (document, text, pattern) =>
  eventually(async () => {
    const hovers = await commands.executeCommand(
      'vscode.executeHoverProvider',
      document.uri,
      positionOf(document, text),
    );
    assert.match(hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join('\n'), pattern);
  });

async function append(document, after, text) {
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, document.positionAt(document.getText().indexOf(after) + after.length), text);
  assert.ok(await workspace.applyEdit(edit));
}

const TESTS = {
  async 'a wrong type is underlined, and a setting turns the rule off without a reload'() {
    const { uri } = await open('flags.yaml');
    await expectRules(uri, ['wrong-type']);
    assert.ok(findingsOf(uri)[0].range.isEqual(new Range(5, 8, 5, 10)));
    await workspace.getConfiguration('kubefit').update('rules', { 'wrong-type': 'off' });
    await expectRules(uri, []);
    await workspace.getConfiguration('kubefit').update('rules', undefined);
    await expectRules(uri, ['wrong-type']);
  },

  async 'untitled text is checked'() {
    const document = await workspace.openTextDocument({ language: 'yaml', content: WRONG_TYPE });
    await window.showTextDocument(document);
    await expectRules(document.uri, ['wrong-type']);
  },

  async 'editing a slice updates a claim in another file'() {
    const claim = await open('cards/claim.yaml');
    await expectHover(claim, 'ResourceClaimTemplate', /Does not fit/);
    await eventually(() => assert.equal(findingsOf(claim.uri).length, 1));
    await append(await open('cards/rack.yaml'), '- name: card-0\n', '    - name: card-1\n');
    await expectHover(claim, 'ResourceClaimTemplate', /Fits[^]*card-0[^]*card-1/);
    await expectRules(claim.uri, []);
  },

  async 'a file that is created or deleted on disk is noticed'() {
    const { uri } = await open('flags.yaml');
    // The editor starts its file watcher late, so the file is written until that is seen.
    await eventually(async () => {
      await workspace.fs.writeFile(uriOf('.kubefit.yaml'), Buffer.from('rules: { wrong-type: "off" }\n'));
      await sleep(500);
      assert.deepEqual(findingsOf(uri), []);
    });
    await workspace.fs.delete(uriOf('.kubefit.yaml'));
    await expectRules(uri, ['wrong-type']);
  },

  async 'a rename reaches a file that is not open'() {
    const claim = await open('cards/claim.yaml');
    const edit = await commands.executeCommand(
      'vscode.executeDocumentRenameProvider',
      claim.uri,
      positionOf(claim, 'two-cards'),
      'pair',
    );
    assert.ok(await workspace.applyEdit(edit));
    assert.match(claim.getText(), /name: pair\n/);
    assert.match((await open('cards/pod.yaml')).getText(), /resourceClaimTemplateName: pair\n/);
  },

  async 'fields are completed'() {
    const pod = await open('cards/pod.yaml');
    await append(pod, 'spec:\n', '  hostU\n');
    const { items } = await commands.executeCommand(
      'vscode.executeCompletionItemProvider',
      pod.uri,
      new Position(5, 7),
    );
    assert.ok(items.some(({ label }) => label === 'hostUsers'));
  },

  async 'fix all migrates a claim and keeps its comment'() {
    const claim = await open('old.yaml');
    await eventually(() => assert.equal(findingsOf(claim.uri).length, 1));
    await commands.executeCommand('editor.action.fixAll');
    await eventually(() => assert.equal(claim.getText(), MIGRATED_CLAIM));
    await expectRules(claim.uri, []);
  },
};

/** Only a rejection fails the run. */
export async function run() {
  const failed = [];
  for (const [name, test] of Object.entries(TESTS)) {
    try {
      await test();
      console.log(`ok - ${name}`);
    } catch (error) {
      console.log(`not ok - ${name}\n${error.stack}`);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new Error(`Failed: ${failed.join('; ')}`);
}
