import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SOURCES = dirname(fileURLToPath(import.meta.url));
/** Unstamped, the API server also warns of deprecations that lie in the future. */
const VERSION_STAMP = ['gitVersion=v1.36.3', 'gitMajor=1', 'gitMinor=36']
  .map((setting) => `-X k8s.io/component-base/version.${setting}`)
  .join(' ');

function sourceHash(): string {
  const hash = createHash('sha256').update(VERSION_STAMP);
  for (const name of readdirSync(SOURCES).sort())
    if (/\.go$|^go\.(mod|sum)$/.test(name)) hash.update(name).update(readFileSync(join(SOURCES, name)));
  return hash.digest('hex').slice(0, 16);
}

/** The path of the referee, built first if need be. It lives in the user's cache, where checkouts share it. */
export function refereeBinary(): string {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kubefit');
  const binary = join(folder, `referee-${sourceHash()}${process.platform === 'win32' ? '.exe' : ''}`);
  if (existsSync(binary)) return binary;
  console.error('Building the referee. The first build takes about five minutes.');
  mkdirSync(folder, { recursive: true });
  const partial = `${binary}.${process.pid}`;
  try {
    execFileSync('go', ['build', '-ldflags', `-s -w ${VERSION_STAMP}`, '-o', partial, '.'], {
      cwd: SOURCES,
      stdio: ['ignore', 'inherit', 'inherit'],
    });
  } catch (cause) {
    throw new Error('Could not build the referee, which needs Go 1.26 or later on the PATH.', { cause });
  }
  renameSync(partial, binary);
  return binary;
}
