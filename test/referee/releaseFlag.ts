import { DEFAULT_RELEASE, RELEASES, releaseNamed } from '../../server/src/kube/releases';
import type { Release } from '../../server/src/kube/releases/release';

/** What `--release` stands for: a release's name, or `others` for all but the default. */
export function releasesOf(flag: string | undefined): readonly Release[] {
  if (flag === 'others') return RELEASES.filter((release) => release !== DEFAULT_RELEASE);
  const release = flag === undefined ? DEFAULT_RELEASE : releaseNamed(flag);
  if (!release) throw new Error(`--release is one of ${RELEASES.map(({ name }) => name).join(', ')} or others.`);
  return [release];
}
