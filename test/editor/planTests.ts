// The plan view, as a user works it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { withWorkbench } from './workbench';

export const PLAN_EXAMPLE = Object.fromEntries(
  ['apps.yaml', 'cluster.yaml'].map((name) => [name, readFileSync(`examples/plan/${name}`, 'utf8')]),
);

/** `vsix` is left out to run this checkout's build. */
export const planTests = (vsix) => ({
  'the plan view drains a node by keyboard, tries a remedy, and follows typing': () =>
    withWorkbench({ vsix, files: PLAN_EXAMPLE, size: [1400, 1100] }, async ({ page, open, goTo, command }) => {
      await open('apps.yaml');
      await page.locator('.codelens-decoration a', { hasText: 'Depends on the order' }).click();
      const view = page.frameLocator('iframe.webview').frameLocator('#active-frame');
      const headline = (text) => view.locator('h1', { hasText: text }).waitFor();
      await headline('Depends on the order');

      await view.locator('[data-node="gpu-1"]').focus();
      await page.keyboard.press('Enter');
      await view.locator('#focused button', { hasText: /^Drain$/ }).focus();
      await page.keyboard.press('Enter');
      await headline('Do not fit together');
      assert.match(await view.locator('.story').innerText(), /need 14 nvidia.com\/gpu, and 12 are free/);
      assert.match(await view.locator('.pattern.drained').innerText(), /gpu-1/);
      assert.equal(await view.locator(':focus').innerText(), 'Do not drain');

      await view.locator('li', { hasText: 'Add 5 nodes' }).locator('button').click();
      await headline('Fit together');
      await page.locator('.editor-instance .view-line').first().click();
      await Promise.all([page.waitForEvent('load'), command('Developer: Reload Window')]);
      await headline('Fit together');
      await view.locator('#reset-').click();
      await headline('Depends on the order');

      await page.locator('.editor-instance .view-line').first().click();
      await goTo(7, 14);
      await page.keyboard.type('0');
      await headline('Do not fit together');
      await view.locator('input[aria-label="Replicas of Deployment/embed"]').fill('0');
      await page.keyboard.press('Enter');
      await headline('Fit together');
    }),
});
