import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Release } from '../../server/src/kube/releases/release';
import { buildOf, SOURCES } from './binary';

const go = (...args: string[]): string =>
  execFileSync('go', args, { cwd: SOURCES, encoding: 'utf8', maxBuffer: 2 ** 26 });

/** Writes the Go module of a release's referee, unless it is there for the patch release that is tested. */
export function ensureModule(release: Release): void {
  const { module, tags } = buildOf(release);
  const path = join(SOURCES, `${module}.mod`);
  const kubernetes = `k8s.io/kubernetes v${release.tested}`;
  if (existsSync(path) && readFileSync(path, 'utf8').includes(kubernetes)) return;
  const { GoMod } = JSON.parse(go('list', '-m', '-json', kubernetes.replace(' ', '@'))) as { GoMod: string };
  // Kubernetes asks for its own libraries at v0.0.0, and finds them in its tree.
  const replaced = [...readFileSync(GoMod, 'utf8').matchAll(/(k8s\.io\/\S+) => \.\/staging/g)].map(
    ([, name]) => `\t${name} => ${name} v${release.tested.replace(/^1/, '0')}`,
  );
  const goLine = /^go .*/m.exec(readFileSync(join(SOURCES, 'go.mod'), 'utf8'))?.[0];
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    `module kubefit/referee\n\n${goLine}\n\nrequire ${kubernetes}\n\nreplace (\n${replaced.join('\n')}\n)\n`,
  );
  // `go mod tidy` would also look for the packages of the other releases.
  go('list', '-mod=mod', `-modfile=${module}.mod`, `-tags=${tags.join()}`, '-e', '-deps', '.');
}
