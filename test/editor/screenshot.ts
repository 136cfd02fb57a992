// Takes the pictures of the README and the docs from the installed extension in a real workbench.
import { readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import {
  allocated,
  deployment,
  deviceClass,
  documents,
  dumped,
  nodeWith,
  request,
  running,
  slice,
  template,
} from '../preview/fixtures';
import { PLAN_EXAMPLE } from './planTests';
import { withWorkbench } from './workbench';

const settings = { 'editor.hover.above': false, 'breadcrumbs.enabled': false };
const vsix = 'kubefit.vsix';

function hoverPicture() {
  const claim = readFileSync('media/example.yaml', 'utf8').replace(/^#.*\n/gm, '');
  return withWorkbench(
    { vsix, files: { 'claim.yaml': claim }, size: [900, 770], settings },
    async ({ page, open, hover, command }) => {
      await open('claim.yaml');
      await command('View: Toggle Primary Side Bar Visibility');
      await page.locator('.codelens-decoration', { hasText: 'Does not fit' }).waitFor();
      await hover(17, 15, /Does not fit/);
      await page.screenshot({ path: 'media/hover.png', animations: 'disabled' });
    },
  );
}

/** Of every eight nodes, three have no cards, two are short of cards, two of CPU, and one is tainted. */
function machine(index) {
  const [name, sort] = [`node-${10 + index}`, index % 8];
  const node = nodeWith(name, { cpu: '64', memory: '512Gi' });
  if (sort < 3) return [node];
  const cards = slice(name, 4);
  if (sort < 5) return [node, cards, dumped(allocated(`train-${index}`, name, 'card-0', 'card-1', 'card-2'))];
  if (sort === 7)
    return [{ ...node, spec: { taints: [{ key: 'team', value: 'research', effect: 'NoSchedule' }] } }, cards];
  const pod = running(`etl-${index}`, name);
  pod.spec.containers[0].resources.limits = { cpu: String(50 + (index % 9)), memory: '120Gi' };
  return [node, cards, pod];
}

function reportPicture() {
  const app = [deployment(2, { limits: { cpu: '16', memory: '64Gi' } }), template([request({ count: 2 })])];
  const files = {
    'app.yaml': app.map((object) => stringify(object, { aliasDuplicateObjects: false })).join('---\n'),
    'cluster.yaml': documents(deviceClass(), ...Array.from({ length: 48 }, (_, i) => machine(i))),
  };
  return withWorkbench({ vsix, files, size: [1280, 900], settings }, async ({ page, open, command }) => {
    await open('app.yaml');
    await page.locator('.codelens-decoration a', { hasText: 'Does not fit' }).click();
    await command('View: Toggle Primary Side Bar Visibility');
    await page.frameLocator('iframe.webview').frameLocator('#active-frame').locator('.card').first().waitFor();
    await page.locator('iframe.webview').screenshot({ path: 'media/report.png', animations: 'disabled' });
  });
}

function planPicture() {
  return withWorkbench({ vsix, files: PLAN_EXAMPLE, size: [1400, 960], settings }, async ({ page, open, command }) => {
    await open('apps.yaml');
    await command('View: Toggle Primary Side Bar Visibility');
    await page.locator('.codelens-decoration a', { hasText: 'Depends on the order' }).click();
    await page.frameLocator('iframe.webview').frameLocator('#active-frame').locator('.pattern').first().waitFor();
    await page.screenshot({ path: 'media/plan.png', animations: 'disabled' });
  });
}

void hoverPicture().then(reportPicture).then(planPicture);
