import { fail } from '../failure';
import type { UintValue } from '../values';

export function fitsInt(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

export function int(value: bigint): bigint {
  return fitsInt(value) ? value : fail('the result does not fit in an int');
}

export function uint(value: bigint): UintValue {
  return BigInt.asUintN(64, value) === value ? { type: 'uint', value } : fail('the result does not fit in a uint');
}

/** The shortest digits that read back the same, with an exponent from a million up and below 0.0001. */
export function formatDouble(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : value > 0 ? '+Inf' : '-Inf';
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  const [digits = '', exponent = ''] = value.toExponential().split('e');
  const power = Number(exponent);
  if (power >= -4 && power < 6) return String(value);
  return `${digits}e${exponent.charAt(0)}${exponent.slice(1).padStart(2, '0')}`;
}

export function parseDouble(written: string): number | undefined {
  const text = written.replace(/(?<=\d)_(?=\d)/g, '');
  if (/^nan$/i.test(text)) return NaN;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const hex = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i.exec(text);
  let value = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN;
  if (hex) {
    const [, sign, whole = '', fraction = '', power] = hex;
    value = (sign === '-' ? -1 : 1) * parseInt(whole + fraction, 16) * 2 ** (Number(power) - 4 * fraction.length);
  }
  return Number.isFinite(value) ? value : undefined;
}
