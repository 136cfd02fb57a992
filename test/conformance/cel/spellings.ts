import { Random } from '../random';
import type { Question } from './generator';
import { valueProbe } from './probes';

const NUMBERS = [
  '',
  '0',
  '1',
  '7',
  '00',
  '05',
  '10',
  '500',
  '1023',
  '1024',
  '999999999',
  '123456789012345',
  '9223372036854775807',
  '18446744073709551616',
];
const SUFFIXES = [
  '',
  '',
  'n',
  'u',
  'm',
  'k',
  'M',
  'G',
  'T',
  'P',
  'E',
  'Ki',
  'Mi',
  'Gi',
  'Ti',
  'Pi',
  'Ei',
  'e3',
  'E-3',
  'e+18',
  'e-12',
  'e',
  'K',
  'i',
  'GB',
  ' ',
];
const LABELS = [
  'rc',
  'rc.1',
  'rc.10',
  'RC',
  '1',
  '2',
  '01',
  'a-b',
  '1a',
  '-',
  '',
  'a..b',
  'a_b',
  '18446744073709551616',
];

function quantity(random: Random): string {
  const fraction = random.chance(0.4) ? `.${random.pick(NUMBERS)}` : '';
  return `"${random.pick(['', '', '', '-', '+'])}${random.pick(NUMBERS)}${fraction}${random.pick(SUFFIXES)}"`;
}

function version(random: Random): string {
  const parts = Array.from({ length: random.pick([3, 3, 3, 3, 3, 1, 2, 4]) }, () =>
    random.chance(0.8) ? '1' : random.pick(NUMBERS),
  );
  const label = (mark: string, share: number): string => (random.chance(share) ? mark + random.pick(LABELS) : '');
  return `"${random.chance(0.1) ? 'v' : ''}${parts.join('.')}${label('-', 0.5)}${label('+', 0.2)}"`;
}

/** Quantities and versions as they might be written, to check their parsing, order and arithmetic. */
export function spellingProbe(seed: number, index: number): Question {
  const random = new Random('cel spelling', seed, index);
  const [q, r, v, w] = [quantity(random), quantity(random), version(random), version(random)];
  const expression = random.pick([
    `isQuantity(${q})`,
    `quantity(${q}).compareTo(quantity(${r}))`,
    `quantity(${q}).asInteger()`,
    `quantity(${q}).asApproximateFloat()`,
    `quantity(${q}).sub(quantity(${r})).asApproximateFloat()`,
    `quantity(${q}).add(quantity(${r})).isInteger()`,
    `isSemver(${v})`,
    `semver(${v}, true)`,
    `semver(${v}).compareTo(semver(${w}))`,
  ]);
  return valueProbe({ expression, listAttributes: false, consumableCapacity: true });
}
