import QuickLRU from 'quick-lru';
import { cached, compare } from '../base/collections';
import type { Value } from './value';

export type QuantityFormat = 'binary' | 'decimal' | 'exponent';

/** An exact Kubernetes quantity, in billionths: finer amounts round away from zero. */
export interface Quantity {
  readonly nanos: bigint;
  readonly format: QuantityFormat;
}

export const NANOS_PER_UNIT = 1_000_000_000n;
export const NANOS_PER_MILLI = NANOS_PER_UNIT / 1000n;

const BINARY_SUFFIXES = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
/** Powers of 1000, from nano upwards. */
const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const SYNTAX = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|[eE]([+-]?\d+)|([numkMGTPE]))?$/;
/** A quantity with a binary suffix is capped at this many billionths. */
export const BINARY_LIMIT = (2n ** 63n - 1n) * NANOS_PER_UNIT;
/** Keeps `1e999999999` from exhausting memory; no comparison that matters can tell. */
const LARGEST_EXPONENT = 1000;

/** Manifests repeat a few amounts, and several rules read each. */
const parsed = new QuickLRU<string, Quantity | undefined>({ maxSize: 1000 });

export function parseQuantity(text: string): Quantity | undefined {
  return cached(parsed, text, () => readQuantity(text));
}

function readQuantity(text: string): Quantity | undefined {
  const match = SYNTAX.exec(text);
  if (!match || text === '') return undefined;
  const [, sign, whole = '', fraction = '', binary, exponent, decimal = ''] = match;
  const power = exponent === undefined ? 3 * DECIMAL_SUFFIXES.indexOf(decimal) - 9 : Number(exponent);
  // Digits may be left out, as in `Ki`, but only where the zero is held in 64 bits.
  if (whole + fraction === '' && (power < -9 || binary === 'Pi' || binary === 'Ei')) return undefined;
  if (Math.abs(power) > 2 ** 63) return undefined;
  const shift = Math.max(-LARGEST_EXPONENT, Math.min(LARGEST_EXPONENT, power)) + 9 - fraction.length;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary ?? ''));
  const scale = 10n ** BigInt(Math.abs(shift));
  let nanos = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  if (binary && nanos > BINARY_LIMIT) nanos = BINARY_LIMIT;
  const format = binary ? 'binary' : exponent === undefined ? 'decimal' : 'exponent';
  return { nanos: sign === '-' ? -nanos : nanos, format };
}

/** A quantity field holds a string, which the server trims, or a bare number. */
export function quantityOf(value: Value | undefined): Quantity | undefined {
  if (typeof value === 'string') return parseQuantity(value.trim());
  return typeof value === 'number' || typeof value === 'bigint' ? parseQuantity(String(value)) : undefined;
}

export function compareQuantities(a: Quantity, b: Quantity): -1 | 0 | 1 {
  return compare(a.nanos, b.nanos);
}

/** The shortest exact spelling in the quantity's own family of suffixes. */
export function formatQuantity({ nanos, format }: Quantity): string {
  if (nanos === 0n) return '0';
  const binary = format === 'binary' && nanos % (1024n * NANOS_PER_UNIT) === 0n;
  const [suffixes, base] = binary ? [BINARY_SUFFIXES, 1024n] : [DECIMAL_SUFFIXES, 1000n];
  let amount = binary ? nanos / NANOS_PER_UNIT : nanos;
  let index = 0;
  for (; index < suffixes.length - 1 && amount % base === 0n; index++) amount /= base;
  return `${amount}${suffixes[index]}`;
}
