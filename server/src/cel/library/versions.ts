import { compareSemvers, parseSemver } from '../../kube/semver';
import { fail, spendOnText } from '../failure';
import type { SemverValue } from '../values';
import { define, scanFirst, type FunctionSpec } from './define';
import { comparisons } from './quantities';

/** Drops a `v` and leading zeros, and fills in a missing minor or patch number. */
function normalized(text: string): string {
  const [major = '', minor, ...rest] = text.replace(/^v/, '').split('.');
  const parts = [major, ...(minor === undefined ? [] : [minor]), ...(rest.length > 0 ? [rest.join('.')] : [])];
  const trimmed = parts.map((part) => (part.length > 1 ? part.replace(/^0+/, '').replace(/^(?!\d)/, '0') : part));
  if (parts.length < 3 && /[+-]/.test(parts.at(-1) ?? '')) return '';
  return [...trimmed, '0', '0'].slice(0, 3).join('.');
}

function read(text: string, normalize = false): SemverValue | undefined {
  spendOnText(text.length * 8);
  const version = parseSemver(normalize ? normalized(text) : text);
  return version && { type: 'semver', version };
}

export function versionFunctions(): FunctionSpec[] {
  const toVersion = (text: string, normalize?: boolean): SemverValue =>
    read(text, normalize) ?? fail(`"${text}" is not a version such as "1.2.3"`);
  const isVersion = (text: string, normalize?: boolean): boolean => !!read(text, normalize);
  return [
    define(
      'semver',
      'Reads a version such as `"1.2.3"`. With `true` it also takes a `v`, leading zeros and missing parts.',
      ['(string): semver', toVersion, scanFirst],
      ['(string, normalize: bool): semver', toVersion, scanFirst],
    ),
    define(
      'isSemver',
      'Whether `semver()` can read the string.',
      ['(string): bool', isVersion, scanFirst],
      ['(string, normalize: bool): bool', isVersion, scanFirst],
    ),
    ...comparisons('semver', (a: SemverValue, b: SemverValue) => compareSemvers(a.version, b.version)),
    ...(['major', 'minor', 'patch'] as const).map((part) =>
      define(part, `The version's ${part} number.`, [
        'semver.(): int',
        ({ version }: SemverValue) => BigInt.asIntN(64, version[part]),
      ]),
    ),
  ];
}
