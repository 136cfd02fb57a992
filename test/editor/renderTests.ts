// Charts in the installed .vsix. They need Helm on the PATH.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { standInPrograms } from '../render/standIn';
import { servingChart } from '../render/support';
import { slice, WRONG_TYPE } from '../support/manifests';
import { inScratch } from '../support/scratch';
import { withWorkbench } from './workbench';

const VALUES = 'replicas: 2\ncount: 1\nclassName: cards\n';
const FILES = { ...servingChart(VALUES), 'serve/rack.yaml': slice(6) };
/** Without it the editor takes its PATH from a login shell. */
const OWN_PATH = { VSCODE_CLI: '1' };

const lens = (page, text) => page.locator('.codelens-decoration', { hasText: text }).first();

export const renderTests = (vsix) => ({
  'an unsaved count in values.yaml moves the lens and the warning, and Show Rendered leads back': () =>
    withWorkbench({ vsix, files: FILES, env: OWN_PATH }, async ({ page, folder, open, goTo, hover, command }) => {
      await open('serve/values.yaml');
      await lens(page, /✓.serve:.2.of.2.pods/).waitFor();
      assert.equal(await page.locator('.squiggly-warning').count(), 0);

      await goTo(1, 11);
      await page.keyboard.press('Delete');
      await page.keyboard.type('8');
      await lens(page, /✗.serve:.6.of.8.pods/).waitFor();
      await page.locator('.squiggly-warning').waitFor();
      assert.match(await hover(1, 11, /Deployment/), /Does not fit[^]*In release `?serve/);
      assert.equal(readFileSync(`${folder}/serve/values.yaml`, 'utf8'), VALUES);
      if (process.env.KUBEFIT_SCREENSHOTS)
        await page.screenshot({ path: `${process.env.KUBEFIT_SCREENSHOTS}/values.png` });
      await page.keyboard.press('Escape');

      await command('Kubefit: Show Rendered');
      await page.locator('.tab.active', { hasText: 'serve (rendered).yaml' }).waitFor();
      const output = page.locator('.editor-group-container').last();
      await output.locator('.squiggly-warning').waitFor();
      await output
        .locator('.view-line', { hasText: /replicas:.8/ })
        .getByText('8')
        .click();
      if (process.env.KUBEFIT_SCREENSHOTS)
        await page.screenshot({ path: `${process.env.KUBEFIT_SCREENSHOTS}/rendered.png` });
      await page.keyboard.type('9');
      await page.getByText('Cannot edit in read-only editor').first().waitFor();
      await page.keyboard.press('F12');
      await page.locator('.editor-group-container.active .tab.active', { hasText: 'values.yaml' }).waitFor();

      await lens(page, /6.of.8.pods/)
        .locator('a')
        .click();
      const plan = page.frameLocator('iframe.webview').frameLocator('#active-frame');
      await plan.locator('h1', { hasText: '6 of 8 pods' }).waitFor();
    }),

  'in Restricted Mode no program renders a chart, until the workspace is trusted': () =>
    inScratch({}, (bin) => {
      const runs = standInPrograms(bin, ['helm', 'kustomize', 'kubectl']);
      const files = { ...FILES, 'prod/kustomization.yaml': 'resources: [flags.yaml]\n', 'prod/flags.yaml': WRONG_TYPE };
      const env = { ...OWN_PATH, PATH: bin + delimiter + process.env.PATH };
      return withWorkbench({ vsix, files, env, trusted: false }, async ({ page, open, command }) => {
        await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
        await open('serve/values.yaml');
        await open('prod/flags.yaml');
        await page.locator('.squiggly-error').waitFor();
        await page.waitForTimeout(2000);
        assert.deepEqual(runs(), []);

        // This shows that a run would have been seen.
        await command('Workspaces: Manage Workspace Trust');
        await page
          .locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust/ })
          .first()
          .click();
        for (let tries = 0; tries < 600 && runs().length === 0; tries++) await page.waitForTimeout(100);
        assert.notDeepEqual(runs(), []);
      });
    }),
});
