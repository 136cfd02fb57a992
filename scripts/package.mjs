// Makes kubefit.vsix. The Marketplace shows the README on its own, so its picture and links need the repository's address.
import { spawnSync } from 'node:child_process';
import { createVSIX } from '@vscode/vsce';

const origin = spawnSync('git', ['remote', 'get-url', 'origin'], { encoding: 'utf8' }).stdout?.trim() ?? '';
// Only the host and the project are taken, never a user or a token.
const [, host, project] = /[@/]((?:github|gitlab)\.com)[:/](.+?)(?:\.git)?\/?$/.exec(origin) ?? [];
const base = host && `https://${host}/${project}${host === 'gitlab.com' ? '/-' : ''}`;

await createVSIX({
  packagePath: 'kubefit.vsix',
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: base !== undefined,
  baseContentUrl: base && `${base}/blob/HEAD`,
  baseImagesUrl: base && `${base}/raw/HEAD`,
});
