// Takes the README's picture from the installed extension in a real workbench.
import { readFileSync } from 'node:fs';
import { withWorkbench } from './workbench';

const claim = readFileSync('media/example.yaml', 'utf8').replace(/^#.*\n/gm, '');
const settings = { 'editor.hover.above': false, 'breadcrumbs.enabled': false };

void withWorkbench(
  { vsix: 'kubefit.vsix', files: { 'claim.yaml': claim }, size: [900, 770], settings },
  async ({ page, open, hover, command }) => {
    await open('claim.yaml');
    await command('View: Toggle Primary Side Bar Visibility');
    await page.locator('.codelens-decoration', { hasText: 'Does not fit' }).waitFor();
    await hover(17, 15, /Does not fit/);
    await page.screenshot({ path: 'media/hover.png', animations: 'disabled' });
  },
);
