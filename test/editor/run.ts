// With KUBEFIT_CODE_SERVER set, the suites run in code-server. Without it, the host suite runs in a downloaded VS Code.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { MIGRATED_CLAIM, OLD_CLAIM, POD, TWO_CARDS, WRONG_TYPE, slice } from '../support/manifests';
import { COMMAND, inScratch } from '../support/scratch';
import { BROWSER_TESTS } from './browserTests';
import { withWorkbench } from './workbench';

const SUITE = resolve('.cache/hostSuite.js');
const FILES = {
  'flags.yaml': WRONG_TYPE,
  'old.yaml': OLD_CLAIM,
  'cards/rack.yaml': slice(1),
  'cards/claim.yaml': TWO_CARDS,
  'cards/pod.yaml': POD,
};
const hasCodeServer = Boolean(process.env.KUBEFIT_CODE_SERVER);
const hasNeovim = spawnSync('nvim', ['--version']).status === 0;

async function hostSuite() {
  await build({
    entryPoints: ['test/editor/hostSuite.ts'],
    outfile: SUITE,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  if (!hasCodeServer) {
    return inScratch(FILES, (folder) =>
      runTests({
        extensionDevelopmentPath: resolve('.'),
        extensionTestsPath: SUITE,
        launchArgs: [folder, '--disable-extensions'],
      }),
    );
  }
  const status = await withWorkbench({ files: FILES, tests: SUITE }, ({ finished }) =>
    Promise.race([finished, sleep(600_000, 'timed out', { ref: false })]),
  );
  assert.equal(status, 0);
}

function neovim() {
  return inScratch({ 'old.yaml': OLD_CLAIM, '.kubefit.yaml': '' }, (folder) => {
    const args = ['--clean', '--headless', '-l', 'test/editor/neovim.lua', COMMAND, join(folder, 'old.yaml')];
    const seen = JSON.parse(
      execFileSync('nvim', args, { encoding: 'utf8', env: { ...process.env, XDG_STATE_HOME: folder } }),
    );
    assert.match(seen.message, /not served/);
    assert.match(seen.hover, /Fits/);
    assert.equal(seen.text, MIGRATED_CLAIM);
  });
}

async function main() {
  const tests = [
    ['the extension-host suite', hostSuite, true],
    ...Object.entries(BROWSER_TESTS).map(([name, test]) => [name, test, hasCodeServer]),
    ['Neovim gets diagnostics, the fit hover and a fix', neovim, hasNeovim],
  ];
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const [name, test, available] of tests.filter(([name]) => name.includes(process.argv[2] ?? ''))) {
    const outcome = available
      ? await test().then(
          () => 'passed',
          (error) => console.error(error) ?? 'failed',
        )
      : 'skipped';
    counts[outcome]++;
    console.log(`${outcome}: ${name}`);
  }
  console.log(`editors: ${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
  process.exitCode = counts.failed > 0 || (process.env.CI && counts.skipped > 0) ? 1 : 0;
}

void main();
