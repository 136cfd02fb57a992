import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DEFAULT_RELEASE } from '../../server/src/kube/releases';
import type { Release } from '../../server/src/kube/releases/release';

export const SOURCES = dirname(fileURLToPath(import.meta.url));

/** The default release has `go.mod` and no tags, so that Go's tools work on it as they are. */
export function buildOf(release: Release): { module: string; tags: string[] } {
  return release === DEFAULT_RELEASE
    ? { module: 'go', tags: [] }
    : { module: `modules/${release.name}`, tags: ['otherRelease', `v1_${release.minor}`] };
}

/** Unstamped, the API server also warns of deprecations that lie in the future. */
function versionStamp({ tested, minor }: Release): string {
  return [`gitVersion=v${tested}`, 'gitMajor=1', `gitMinor=${minor}`]
    .map((setting) => `-X k8s.io/component-base/version.${setting}`)
    .join(' ');
}

/** Reads a `//go:build` line that has no parentheses. */
function isBuiltWith(source: string, tags: readonly string[]): boolean {
  const holds = (term: string): boolean => tags.includes(term.replace('!', '')) !== term.startsWith('!');
  const choices = /^\/\/go:build (.*)/.exec(source)?.[1]?.split(' || ');
  return choices?.some((choice) => choice.split(' && ').every(holds)) ?? true;
}

function sourceHash(release: Release): string {
  const { module, tags } = buildOf(release);
  const hash = createHash('sha256').update(versionStamp(release));
  const goFiles = readdirSync(SOURCES).filter((name) => name.endsWith('.go'));
  for (const name of [...goFiles.sort(), `${module}.mod`, `${module}.sum`]) {
    const text = readFileSync(join(SOURCES, name), 'utf8');
    if (isBuiltWith(text, tags)) hash.update(name).update(text);
  }
  return hash.digest('hex').slice(0, 16);
}

/** The path of a release's referee, built first if need be. It lives in the user's cache, where checkouts share it. */
export function refereeBinary(release = DEFAULT_RELEASE): string {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kubefit');
  const binary = join(folder, `referee-${sourceHash(release)}${process.platform === 'win32' ? '.exe' : ''}`);
  if (existsSync(binary)) return binary;
  console.error(`Building the referee of ${release.name}. The first build takes about five minutes.`);
  mkdirSync(folder, { recursive: true });
  const partial = `${binary}.${process.pid}`;
  const { module, tags } = buildOf(release);
  const flags = [`-modfile=${module}.mod`, `-tags=${tags.join()}`, `-ldflags=-s -w ${versionStamp(release)}`];
  try {
    execFileSync('go', ['build', ...flags, '-o', partial, '.'], {
      cwd: SOURCES,
      stdio: ['ignore', 'inherit', 'inherit'],
    });
  } catch (cause) {
    throw new Error('Could not build the referee, which needs Go 1.26 or later on the PATH.', { cause });
  }
  renameSync(partial, binary);
  return binary;
}
