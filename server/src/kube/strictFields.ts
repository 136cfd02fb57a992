import type { Field } from './field';
import { type Quantity, quantityOf } from './quantity';
import { formatPath, isMap } from './value';

/** Says why an object cannot be modelled. The readers below throw it, and `attempt` turns it into a value. */
export class Unreadable {
  readonly reason: string;

  constructor(
    readonly field: Field,
    problem: string,
  ) {
    this.reason = `${formatPath(field.path) || 'the object'} ${field.isUnknown ? 'is templated' : problem}`;
  }
}

export function attempt<T>(read: () => T): T | Unreadable {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}

function expected<T>(field: Field, value: T | undefined, type: string): T {
  if (value === undefined) throw new Unreadable(field, field.isUnset ? 'is missing' : `is not ${type}`);
  return value;
}

/** The empty string when unset, as for the API server. */
export function text(field: Field): string {
  return field.isUnset ? '' : expected(field, field.string, 'a string');
}

export function requiredText(field: Field): string {
  if (text(field) === '') throw new Unreadable(field, 'is missing');
  return text(field);
}

export function flag(field: Field): boolean {
  return !field.isUnset && expected(field, field.boolean, 'true or false');
}

export function integer(field: Field): bigint {
  return field.isUnset ? 0n : expected(field, field.integer, 'an integer');
}

export function quantity(field: Field): Quantity {
  return expected(field, quantityOf(field.value), 'a quantity');
}

export function list(field: Field): Field[] {
  return field.isUnset ? [] : expected(field, Array.isArray(field.value) ? field.items() : undefined, 'a list');
}

export function entries(field: Field): [key: string, field: Field][] {
  return field.isUnset ? [] : expected(field, isMap(field.value) ? field.entries() : undefined, 'a map');
}

export function mapOf<T>(field: Field, read: (value: Field) => T): Map<string, T> {
  return new Map(entries(field).map(([key, value]) => [key, read(value)]));
}

/** A stray field is refused, or dropped with what it meant: either way the object is not what it seems. */
export function allowOnly(field: Field, known: readonly string[]): void {
  for (const [key, value] of entries(field))
    if (!known.includes(key)) throw new Unreadable(value, 'is not a field in this API version');
}

export function readExpressions(selectors: Field): string[] {
  return list(selectors).map((selector) => requiredText(selector.at('cel', 'expression')));
}

/** For a field that bears on allocation while its gate is on, in a way that Kubefit does not follow. */
export function leaveUnsimulated(field: Field, gate: string, gateIsOn: (gate: string) => boolean): void {
  if (list(field).length > 0 && gateIsOn(gate))
    throw new Unreadable(field, 'is a field that Kubefit does not simulate');
}
