// The installed .vsix, as a user sees and works it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { MIGRATED_CLAIM, OLD_CLAIM, RIGHT_TYPE, WRONG_TYPE } from '../support/manifests';
import { fitTests } from './fitTests';
import { planTests } from './planTests';
import { renderTests } from './renderTests';
import { withWorkbench } from './workbench';

const vsix = 'kubefit.vsix';
const NAMELESS = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {}\n';

export const BROWSER_TESTS = {
  ...fitTests(vsix),
  ...renderTests(vsix),
  ...planTests(vsix),

  'the installed extension shows a squiggle, a hover, the manual and a fix': () =>
    withWorkbench({ vsix, files: { 'old.yaml': OLD_CLAIM } }, async ({ page, open, hover, goTo, text }) => {
      await open('old.yaml');
      await page.locator('.squiggly-warning').waitFor();
      assert.match(await hover(2, 10, /Fits/), /sample[^]*gpu-0/);
      await page.keyboard.press('Escape');

      await goTo(1, 20);
      await page.keyboard.press('Control+.');
      await page.locator('.action-widget .monaco-list-row.focused', { hasText: 'resource.k8s.io/v1' }).waitFor();
      await page.keyboard.press('Enter');
      await page.locator('.squiggly-warning').waitFor({ state: 'detached' });
      assert.equal(await text(), MIGRATED_CLAIM);

      await page.keyboard.press('Control+z');
      await hover(1, 20, /not served/);
      await page.locator('.monaco-hover a.code-link').click();
      await page.locator('.tab', { hasText: 'rules.md' }).waitFor();
    }),

  'Migrate Workspace shows a preview, sums up, and undoes in one step': () =>
    withWorkbench(
      { vsix, files: { 'old.yaml': OLD_CLAIM, 'flags.yaml': WRONG_TYPE, 'nameless.yaml': NAMELESS } },
      async ({ page, open, command, folder, text }) => {
        await open('old.yaml');
        await page.locator('.squiggly-warning').waitFor();
        await command('Kubefit: Migrate Workspace');
        await page.locator('.quick-input-list .monaco-list-row', { hasText: 'in use' }).click();
        await page.locator('.bulk-edit-panel .monaco-list-row', { hasText: 'flags.yaml' }).first().waitFor();
        const rows = page.locator('.bulk-edit-panel .monaco-list-row');
        assert.equal(await rows.locator('input:checked').count(), await rows.count());
        await page.locator('.bulk-edit-panel .monaco-button', { hasText: 'Apply' }).click();
        const untilSaved = async (name, expected) => {
          for (let tries = 0; tries < 300 && readFileSync(`${folder}/${name}`, 'utf8') !== expected; tries++)
            await page.waitForTimeout(100);
          assert.equal(readFileSync(`${folder}/${name}`, 'utf8'), expected);
        };
        await untilSaved('flags.yaml', RIGHT_TYPE);
        await untilSaved('old.yaml', MIGRATED_CLAIM);

        const summary = page.locator('.notification-toast', { hasText: 'Applied' });
        assert.match(await summary.innerText(), /2 fixes in flags.yaml and old.yaml.*Undo.*1 finding needs a person/);
        await summary.getByText('Show What Is Left').click();
        await page.locator('.quick-input-list .monaco-list-row', { hasText: 'nameless.yaml:3' }).click();
        await page.locator('.tab.active', { hasText: 'nameless.yaml' }).waitFor();

        await open('old.yaml');
        await page.keyboard.press('Control+z');
        await page.locator('.squiggly-warning').waitFor();
        assert.equal(await text(), OLD_CLAIM);
        await open('flags.yaml');
        await page.locator('.squiggly-error').waitFor();
        assert.equal(await text(), WRONG_TYPE);
      },
    ),

  'the setting kubefit.rules completes the names of rules': () =>
    withWorkbench(
      { vsix, files: { '.vscode/settings.json': '{\n"kubefit.rules": {\n\n}\n}\n' } },
      async ({ page, open, goTo }) => {
        await open('.vscode/settings.json');
        await goTo(3);
        const row = page.locator('.suggest-widget .monaco-list-row', { hasText: 'admin-access-label' });
        // The JSON extension answers only once it has started.
        for (let tries = 0; tries < 20 && !(await row.isVisible()); tries++) {
          await page.keyboard.press('Escape');
          await page.keyboard.press('Control+Space');
          await page.waitForTimeout(2000);
        }
        assert.ok(await row.isVisible());
      },
    ),

  'in Restricted Mode checks run, and kubectl is not offered': () =>
    withWorkbench({ vsix, files: { 'flags.yaml': WRONG_TYPE }, trusted: false }, async ({ page, open }) => {
      await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
      await open('flags.yaml');
      await page.locator('.squiggly-error').waitFor();
      await page.keyboard.press('F1');
      await page.locator('.quick-input-box input').fill('>Kubefit:');
      await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Show Fit Report' }).waitFor();
      assert.doesNotMatch(await page.locator('.quick-input-list').innerText(), /Import from Cluster/);
    }),
};
