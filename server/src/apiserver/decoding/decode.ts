import { nearest } from '../../base/nearest';
import { Field } from '../../kube/field';
import { quantityOf } from '../../kube/quantity';
import type { FieldGate } from '../../kube/releases/release';
import type { Scalar, TypeSchema } from '../../kube/schema';
import { type SwitchState, Target } from '../../kube/target';
import { isMap, setEntry, UNKNOWN, type Value, type ValueMap } from '../../kube/value';

/** Where a value departs from its schema. */
export interface Mismatch {
  readonly is: 'unknown-field' | 'wrong-type' | 'invalid-enum' | 'invalid-quantity' | 'boolean-key';
  readonly field: Field;
  /** What the field should be. For an unknown field, what its parent should be. */
  readonly schema: TypeSchema;
  /** The objects around it, innermost first. */
  readonly owners: readonly Owner[];
}

export interface Owner {
  readonly field: Field;
  readonly id: string | undefined;
  readonly fields: ReadonlyMap<string, TypeSchema>;
}

export interface GatedUse {
  readonly field: Field;
  readonly gate: string;
  readonly state: Exclude<SwitchState, 'on'>;
  /** What the server does while the gate is off. */
  readonly otherwise: 'dropped' | 'refused' | 'ignored';
}

export interface Decoded {
  /**
   * The value as it reaches validation, without the fields that the server discards. What cannot be decoded is
   * unknown, and so is a missing field that an unknown key may have been meant as: nothing should follow from those.
   */
  readonly root: Field;
  readonly mismatches: readonly Mismatch[];
  readonly gated: readonly GatedUse[];
}

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;
const TIMESTAMP =
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]?\d|2[0-3]):[0-5]\d:[0-5]\d([.,]\d+)?(Z|[+-]\d\d:\d\d)$/;

export function decode(root: Field, schema: TypeSchema | undefined, target: Target): Decoded {
  const decoder = new Decoder(root, target);
  const value = schema && root.value !== undefined ? decoder.decode(root.value, schema) : root.value;
  return { root: new Field(value, root.parent, root.key), mismatches: decoder.mismatches, gated: decoder.gated };
}

export function fitsInteger(value: Value | undefined, bits = 64): boolean {
  const whole = typeof value === 'bigint' || (typeof value === 'number' && Number.isInteger(value));
  return whole && value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1);
}

/** Bytes may be spelled as a list of numbers. In a custom resource, any string with a format lets a list through. */
function passesForString(list: readonly Value[], { format, openApi, enum: choices }: TypeSchema): boolean {
  if (!openApi) return format === 'byte';
  return format !== undefined && !choices && !list.some(hasFields);
}

export function hasFields(value: Value | undefined): boolean {
  return Array.isArray(value) ? value.some(hasFields) : isMap(value) && Object.keys(value).length > 0;
}

function hasType(value: Value, schema: TypeSchema): boolean {
  switch (schema.type) {
    case 'string':
      return typeof value === 'string' || (Array.isArray(value) && passesForString(value, schema));
    case 'integer':
      return fitsInteger(value, schema.bits);
    case 'number':
      return typeof value === 'number' || typeof value === 'bigint';
    case 'boolean':
      return typeof value === 'boolean';
    case 'quantity':
      return typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint';
    case 'int-or-string':
      return typeof value === 'string' || fitsInteger(value, schema.bits ?? 32);
    case 'list':
      return Array.isArray(value);
    case 'map':
    case 'object':
      return isMap(value);
    case 'any':
      return true;
  }
}

/** A fraction is cut off before it is compared with a whole number. */
function isAmong(choices: readonly Scalar[], value: Scalar | bigint): boolean {
  if (typeof value === 'string' || typeof value === 'boolean') return choices.includes(value);
  return choices.includes(Number(value)) || choices.includes(Math.trunc(Number(value)));
}

function hasFormat(text: string, format: string): boolean {
  if (format === 'date-time') return TIMESTAMP.test(text);
  const encoded = text.replace(/[\r\n]/g, '');
  return format !== 'byte' || (encoded.length % 4 === 0 && BASE64.test(encoded));
}

/** Walks plain values, and makes a `Field` only for what it reports. */
class Decoder {
  readonly mismatches: Mismatch[] = [];
  readonly gated: GatedUse[] = [];
  private readonly path: (string | number)[] = [];
  /** The schema of each step's parent. */
  private readonly parents: TypeSchema[] = [];

  constructor(
    private readonly root: Field,
    private readonly target: Target,
  ) {}

  /** Gives `value` itself unless something in it changes, so a sound object is not copied. */
  decode(value: Value, schema: TypeSchema): Value {
    if (value === null || value === UNKNOWN) return value;
    if (!hasType(value, schema)) return this.mismatch('wrong-type', schema);
    if (Array.isArray(value)) return schema.type === 'string' && !schema.openApi ? UNKNOWN : this.list(value, schema);
    if (isMap(value)) return schema.fields || schema.items ? this.map(value, schema) : value;
    if (schema.enum && !isAmong(schema.enum, value)) return this.mismatch('invalid-enum', schema);
    if (schema.type === 'quantity' && !quantityOf(value)) return this.mismatch('invalid-quantity', schema);
    if (schema.format && !schema.openApi && typeof value === 'string' && !hasFormat(value, schema.format))
      this.mismatch('wrong-type', schema);
    return value;
  }

  private child(parent: TypeSchema, step: string | number, value: Value, schema: TypeSchema | undefined): Value {
    this.path.push(step);
    this.parents.push(parent);
    if (schema && (step === 'true' || step === 'false')) this.mismatch('boolean-key', schema);
    const decoded = schema ? this.decode(value, schema) : this.mismatch('unknown-field', parent);
    this.path.pop();
    this.parents.pop();
    return decoded;
  }

  private list(list: Value[], schema: TypeSchema): Value[] {
    let copy: Value[] | undefined;
    for (let i = 0; schema.items && i < list.length; i++) {
      const decoded = this.child(schema, i, list[i] ?? null, schema.items);
      if (decoded !== list[i]) (copy ??= [...list])[i] = decoded;
    }
    return copy ?? list;
  }

  private map(map: ValueMap, schema: TypeSchema): ValueMap {
    const { fields, items, id = '' } = schema;
    const gates = this.target.release.gatedFields[id];
    let copy: ValueMap | undefined;
    for (const key in map) {
      const value = map[key] ?? null;
      const type = fields?.get(key) ?? items;
      const gate = type && value !== null && gates?.[key];
      // A create discards `status`, so only the types in it count. The same goes for a field behind a closed gate.
      const isStatus = key === 'status' && fields !== undefined && type?.type === 'object' && !schema.openApi;
      const isDropped = gate && this.isDropped(key, value, gate);
      const uses = this.gated.length;
      const known = this.mismatches.length;
      const decoded = this.child(schema, key, value, type);
      if (isStatus || isDropped) this.gated.length = uses;
      if (isDropped) this.mismatches.push(...this.mismatches.splice(known).filter(({ is }) => is !== 'invalid-enum'));
      if (!type) excuseMissing((copy ??= { ...map }), key, schema);
      else if (isDropped) delete (copy ??= { ...map })[key];
      else if (decoded !== value && !isStatus) setEntry((copy ??= { ...map }), key, decoded);
    }
    return copy ?? map;
  }

  private isDropped(key: string, value: Value, fieldGate: FieldGate): boolean {
    const { gate, otherwise, when } =
      typeof fieldGate === 'string' ? ({ gate: fieldGate, otherwise: 'dropped', when: undefined } as const) : fieldGate;
    if (when && !when(value)) return false;
    const state = this.target.gateState(gate);
    if (state !== 'on') this.gated.push({ field: this.root.at(...this.path, key), gate, state, otherwise });
    return state === 'off' && otherwise === 'dropped';
  }

  private mismatch(is: Mismatch['is'], schema: TypeSchema): typeof UNKNOWN {
    const owners = this.parents.flatMap(({ id, fields }, depth) =>
      fields ? [{ id, fields, field: this.root.at(...this.path.slice(0, depth)) }] : [],
    );
    this.mismatches.push({ is, field: this.root.at(...this.path), schema, owners: owners.reverse() });
    return UNKNOWN;
  }
}

function excuseMissing(map: ValueMap, unknownKey: string, { fields }: TypeSchema): void {
  delete map[unknownKey];
  const missing = [...(fields?.keys() ?? [])].filter((name) => (map[name] ?? null) === null);
  const meant = nearest(unknownKey, missing);
  for (const name of meant ? [meant] : missing) map[name] = UNKNOWN;
}
