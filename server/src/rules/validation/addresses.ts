import type { Field } from '../../kube/field';
import type { Checker } from './checker';
import { code, subject } from './wording';

export interface Address {
  readonly bits: 32 | 128;
  readonly value: bigint;
  /** Programs disagree on what it means: it has leading zeros, or is IPv4 written as IPv6. */
  readonly ambiguous: boolean;
}

function join(parts: readonly number[], width: bigint): bigint {
  return parts.reduce((value, part) => (value << width) | BigInt(part), 0n);
}

export function parseAddress(text: string): Address | undefined {
  if (/^\d+(\.\d+){3}$/.test(text)) {
    const parts = text.split('.').map(Number);
    return parts.some((part) => part > 255)
      ? undefined
      : { bits: 32, value: join(parts, 8n), ambiguous: /(^|\.)0\d/.test(text) };
  }
  const tail = text.includes(':') ? parseAddress(text.slice(text.lastIndexOf(':') + 1)) : undefined;
  const halves = (tail ? text.replace(/[^:]*$/, '0:0') : text).split('::').map((half) => (half ? half.split(':') : []));
  const [left = [], right = [], extra] = halves;
  const gap = 8 - left.length - right.length;
  if (extra || (halves.length === 2 ? gap < 1 : gap !== 0)) return undefined;
  const groups = [...left, ...Array<string>(gap).fill('0'), ...right];
  if (!groups.every((group) => /^0*[0-9a-f]{1,4}$/i.test(group))) return undefined;
  const value =
    join(
      groups.map((group) => parseInt(group, 16)),
      16n,
    ) | (tail?.value ?? 0n);
  return {
    bits: 128,
    value,
    ambiguous: value >> 32n === 0xffffn || groups.some(({ length }) => length > 4) || tail?.ambiguous === true,
  };
}

function checkUnambiguous(field: Field, address: Address, c: Checker): void {
  if (address.ambiguous && c.isOn('StrictIPCIDRValidation'))
    c.invalid(
      field,
      `${code(field.string ?? '')} is ambiguous. Write it without leading zeros, and IPv4 without \`::ffff:\`.`,
    );
}

export function checkAddress(field: Field, c: Checker): Address | undefined {
  if (field.isUnknown) return undefined;
  const address = parseAddress(field.string ?? '');
  if (address) checkUnambiguous(field, address, c);
  else
    c.invalid(field, `${subject(field)} must be an IP address, such as \`10.0.0.1\`, not ${code(field.string ?? '')}.`);
  return address;
}

export function checkNetwork(field: Field, c: Checker): void {
  if (field.isUnknown) return;
  const [, host = '', length = ''] = /^(.*)\/(\d+)$/.exec(field.string?.trim() ?? '') ?? [];
  const address = parseAddress(host);
  if (!address || Number(length) > address.bits)
    return c.invalid(
      field,
      `${subject(field)} must be a network, such as \`10.0.0.0/8\`, not ${code(field.string ?? '')}.`,
    );
  checkUnambiguous(field, { ...address, ambiguous: address.ambiguous || /^0\d/.test(length) }, c);
  if (BigInt.asUintN(address.bits - Number(length), address.value) !== 0n && c.isOn('StrictIPCIDRValidation'))
    c.invalid(
      field,
      `This address has bits set beyond the first ${length}. Clear them, or write \`/${address.bits}\` for the one address.`,
    );
}
