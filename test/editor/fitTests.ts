// The report view, the picker, the status item and the import, as a user works them.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { deviceClass, documents, slice as sliceObject } from '../preview/fixtures';
import { standInKubectl } from '../preview/standInKubectl';
import { MIGRATED_CLAIM, TWO_CARDS, slice } from '../support/manifests';
import { inScratch } from '../support/scratch';
import { withWorkbench } from './workbench';

const statusItem = (page, text) => page.locator('.statusbar-item', { hasText: text }).first();

const reportIn = (page) => page.frameLocator('iframe.webview').frameLocator('#active-frame');

async function choose(page, text) {
  await page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click();
}

async function startImport({ page, command }) {
  await command('Kubefit: Import from Cluster');
  await choose(page, /^lab\s*current/);
  await page
    .locator('.quick-input-widget', { hasText: 'Save the inventory as' })
    .locator('.monaco-button', { hasText: 'OK' })
    .click();
}

/** `vsix` is left out to run this checkout's build. */
export const fitTests = (vsix) => ({
  'the fit report opens from a lens and follows typing': () =>
    withWorkbench({ vsix, files: { 'claim.yaml': TWO_CARDS, 'rack.yaml': slice(3) } }, async ({ page, open, goTo }) => {
      await open('claim.yaml');
      await page.locator('.codelens-decoration a', { hasText: 'Fits' }).click();
      const report = reportIn(page);
      await report.locator('h1', { hasText: 'Fits' }).waitFor();
      assert.equal(await report.locator('div.tile.assigned').count(), 2);
      await page.locator('.editor-instance .view-line').first().click();
      await goTo(12, 21);
      await page.keyboard.type('0');
      await report.locator('h1', { hasText: 'Does not fit' }).waitFor();
    }),

  'the fit report keeps its subject while slices are edited, and across a reload': () =>
    withWorkbench(
      { vsix, files: { 'claim.yaml': TWO_CARDS, 'rack.yaml': slice(1) } },
      async ({ page, open, goTo, command }) => {
        await open('claim.yaml');
        await page.locator('.codelens-decoration a', { hasText: 'Does not fit' }).click();
        const report = reportIn(page);
        await report.locator('h1', { hasText: 'Does not fit' }).waitFor();
        await page.locator('.editor-instance .view-line').first().click();
        await open('rack.yaml');
        await goTo(10, 1);
        await page.keyboard.press('Shift+Alt+Control+ArrowDown');
        await page.keyboard.press('End');
        await page.keyboard.type('1');
        await report.locator('h1', { hasText: '1 copy at once' }).waitFor();
        await page.keyboard.press('Control+s');
        await page.locator('.tab.dirty').waitFor({ state: 'detached' });

        await Promise.all([page.waitForEvent('load'), command('Developer: Reload Window')]);
        await report.locator('h1', { hasText: '1 copy at once' }).waitFor();
        assert.match(await report.locator('nav').innerText(), /claim.yaml[^]*two-cards/);
      },
    ),

  'the fit report reaches every node by keyboard and by search': () => {
    const nodes = Array.from({ length: 30 }, (_, i) => sliceObject(`node-${i + 1}`, 1 + (i % 2)));
    const files = { 'claim.yaml': TWO_CARDS, 'rack.yaml': documents(nodes, deviceClass()) };
    return withWorkbench({ vsix, files }, async ({ page, open, command }) => {
      await open('claim.yaml');
      await page.locator('.codelens-decoration a', { hasText: 'Fits' }).click();
      const report = reportIn(page);
      const selected = (text) => report.locator('#focused .card', { hasText: text }).waitFor();
      const focusedName = () => report.locator(':focus').getAttribute('data-node');
      await report.locator('#search').click();
      await page.keyboard.press('Tab');
      const reached = new Set();
      while (reached.size < reached.add(await focusedName()).size) await page.keyboard.press('ArrowRight');
      assert.equal(reached.size, nodes.length);
      await page.keyboard.press('Enter');
      await selected(/node-9\s*too few matching devices/);
      assert.equal(await focusedName(), 'node-9');

      await report.locator('#search').fill('Node-3');
      assert.match(await report.locator('#found').innerText(), /^2 found/);
      await page.keyboard.press('Enter');
      await selected(/node-3\s*too few/);

      await page.locator('.editor-instance .view-line').first().click();
      await Promise.all([page.waitForEvent('load'), command('Developer: Reload Window')]);
      await selected(/node-3\s*too few/);
      assert.equal(await report.locator('#search').inputValue(), 'Node-3');
    });
  },

  'the status item names the inventory, and the picker switches it': () =>
    withWorkbench({ vsix, files: { 'claim.yaml': MIGRATED_CLAIM } }, async ({ page, open }) => {
      await open('claim.yaml');
      // VS Code drops its first request for lenses if the editor loses the focus before then.
      await page.locator('.codelens-decoration', { hasText: 'sample nvidia-h100' }).waitFor();
      await statusItem(page, 'sample nvidia-h100').click();
      await choose(page, 'nvidia-l4');
      await page.locator('.codelens-decoration', { hasText: '4 copies at once · sample nvidia-l4' }).waitFor();
      await statusItem(page, 'sample nvidia-l4').click();
      await choose(page, 'Automatic');
      await statusItem(page, 'sample nvidia-h100').waitFor();
    }),

  'the picker offers to save settings that have unsaved changes, and keeps those': () =>
    withWorkbench(
      { vsix, files: { 'claim.yaml': MIGRATED_CLAIM, '.vscode/settings.json': '{\n}\n' } },
      async ({ page, open, folder }) => {
        await open('.vscode/settings.json');
        await page.keyboard.type('// mine\n');
        await page.locator('.tab.dirty').waitFor();
        await open('claim.yaml');
        await page.locator('.codelens-decoration', { hasText: 'sample nvidia-h100' }).waitFor();
        await statusItem(page, 'sample nvidia-h100').click();
        await choose(page, 'nvidia-l4');
        const toast = page.locator('.notification-toast', { hasText: 'which have unsaved changes' });
        // The status item's own hover lies over the button.
        await toast.locator('.monaco-button', { hasText: 'Save and Continue' }).dispatchEvent('click');
        await statusItem(page, 'sample nvidia-l4').waitFor();
        assert.match(readFileSync(`${folder}/.vscode/settings.json`, 'utf8'), /mine[^]*sample:nvidia-l4/);
      },
    ),

  'Import from Cluster shows a login prompt, and can be cancelled while it waits': () =>
    inScratch({}, (tools) => {
      const bin = standInKubectl(tools, { version: { says: 'Enter ABCD at https://login.invalid\n', hangs: true } });
      const env = { PATH: bin + delimiter + process.env.PATH, VSCODE_CLI: '1' };
      return withWorkbench({ vsix, files: { 'claim.yaml': MIGRATED_CLAIM }, env }, async (workbench) => {
        const { page, open, folder } = workbench;
        await open('claim.yaml');
        await statusItem(page, 'sample').waitFor();
        await startImport(workbench);
        await page.locator('.notification-toast', { hasText: 'kubectl says: Enter ABCD' }).waitFor();
        const progress = page.locator('.notification-toast', { hasText: 'Importing from lab' });
        await progress.locator('.monaco-button', { hasText: 'Cancel' }).click();
        await progress.waitFor({ state: 'detached' });
        assert.equal(existsSync(`${folder}/kubefit-inventory.yaml`), false);
      });
    }),

  'Import from Cluster saves an inventory and offers to use it': () =>
    inScratch({}, (tools) => {
      const list = (item) => JSON.stringify({ items: [item] });
      const bin = standInKubectl(tools, {
        resourceslices: list(sliceObject('a', 4)),
        deviceclasses: list(deviceClass()),
      });
      // Without VSCODE_CLI the editor takes its PATH from a login shell, which could find a real kubectl.
      const env = { PATH: bin + delimiter + process.env.PATH, VSCODE_CLI: '1' };
      return withWorkbench(
        { vsix, files: { 'app/claim.yaml': TWO_CARDS }, env },
        async ({ page, open, command, folder }) => {
          await open('app/claim.yaml');
          await page.locator('.codelens-decoration', { hasText: 'Fit unknown' }).waitFor();
          await startImport({ page, command });
          await page.locator('.notification-toast .monaco-button', { hasText: 'Use as Inventory' }).click();
          await page
            .locator('.codelens-decoration', { hasText: '2 copies at once · kubefit-inventory.yaml' })
            .waitFor();
          assert.match(readFileSync(`${folder}/kubefit-inventory.yaml`, 'utf8'), /from context "lab"/);
        },
      );
    }),
});
