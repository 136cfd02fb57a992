import type { ObjectSchema, StringSchema, TypeSchema } from '../../kube/apiSchemas';
import type { Field } from '../../kube/field';
import { quantityOf } from '../../kube/quantity';
import { UNKNOWN, isMap, type Value } from '../../kube/value';
import type { KubeObject } from '../../manifest/objects';
import { forLatestObject } from '../latestObject';
import type { RuleContext } from '../rule';

export type Mismatch = { readonly field: Field } & (
  | { readonly is: 'unknown-field'; readonly owners: readonly Owner[] }
  | { readonly is: 'type'; readonly expected: TypeSchema }
  | { readonly is: 'enum'; readonly allowed: readonly string[] }
  | { readonly is: 'quantity' }
  | { readonly is: 'format'; readonly format: string }
  | { readonly is: 'boolean-key' }
);

/** An object around a field, innermost first. */
export interface Owner {
  readonly field: Field;
  readonly schema: ObjectSchema;
}

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;
const TIMESTAMP =
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]?\d|2[0-3]):[0-5]\d:[0-5]\d([.,]\d+)?(Z|[+-]\d\d:\d\d)$/;

/** The rules ask one after another, so one walk serves them all. */
const allMismatches = forLatestObject(({ root, apiVersion, kind }, { schemas }): readonly Mismatch[] => {
  const walk = new Walk(root);
  const schema = schemas.schemaOf(apiVersion, kind);
  if (schema && root.value !== undefined) walk.visit(root.value, schema);
  return walk.mismatches;
});

/** Where an object departs from its schema. */
export function mismatchesOf<K extends Mismatch['is']>(
  object: KubeObject,
  context: RuleContext,
  is: K,
): Extract<Mismatch, { is: K }>[] {
  return allMismatches(object, context).filter(
    (mismatch): mismatch is Extract<Mismatch, { is: K }> => mismatch.is === is,
  );
}

export function fitsInteger(value: Value | undefined, bits: 32 | 64): boolean {
  const whole = typeof value === 'bigint' || (typeof value === 'number' && Number.isInteger(value));
  return whole && value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1);
}

function hasType(value: Value, schema: TypeSchema): boolean {
  switch (schema.type) {
    case 'string':
      // Bytes may also be spelled as a list of numbers.
      return typeof value === 'string' || (schema.format === 'byte' && Array.isArray(value));
    case 'integer':
      return fitsInteger(value, schema.bits);
    case 'number':
      return typeof value === 'number' || typeof value === 'bigint';
    case 'boolean':
      return typeof value === 'boolean';
    case 'quantity':
      return typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint';
    case 'int-or-string':
      return typeof value === 'string' || fitsInteger(value, 32);
    case 'list':
      return Array.isArray(value);
    case 'map':
    case 'object':
      return isMap(value);
    case 'any':
      return true;
  }
}

function hasFormat(text: string, format: string): boolean {
  if (format === 'date-time') return TIMESTAMP.test(text);
  const encoded = text.replace(/[\r\n]/g, '');
  return format !== 'byte' || (encoded.length % 4 === 0 && BASE64.test(encoded));
}

/** Walks plain values, and makes a `Field` only for what it reports. */
class Walk {
  readonly mismatches: Mismatch[] = [];
  private readonly path: (string | number)[] = [];
  /** The schema of each step's parent. */
  private readonly parents: TypeSchema[] = [];

  constructor(private readonly root: Field) {}

  visit(value: Value, schema: TypeSchema): void {
    if (value === null || value === UNKNOWN || schema.type === 'any') return;
    if (!hasType(value, schema)) this.mismatches.push({ is: 'type', field: this.here(), expected: schema });
    else if (typeof value === 'string' && schema.type === 'string') this.visitString(value, schema);
    else if (schema.type === 'quantity' && !quantityOf(value))
      this.mismatches.push({ is: 'quantity', field: this.here() });
    else if (schema.type === 'list' && Array.isArray(value)) {
      for (let i = 0; i < value.length; i++) this.enter(schema, i, value[i] ?? null, schema.items);
    } else if (isMap(value)) {
      for (const key in value) {
        if (schema.type === 'object') this.enter(schema, key, value[key] ?? null, schema.fields.get(key));
        else if (schema.type === 'map') this.enter(schema, key, value[key] ?? null, schema.values);
      }
    }
  }

  private enter(parent: TypeSchema, step: string | number, value: Value, schema: TypeSchema | undefined): void {
    this.path.push(step);
    this.parents.push(parent);
    if (!schema) this.mismatches.push({ is: 'unknown-field', field: this.here(), owners: this.owners() });
    else {
      if (step === 'true' || step === 'false') this.mismatches.push({ is: 'boolean-key', field: this.here() });
      this.visit(value, schema);
    }
    this.path.pop();
    this.parents.pop();
  }

  private visitString(text: string, { enum: allowed, format }: StringSchema): void {
    if (allowed && !allowed.includes(text)) this.mismatches.push({ is: 'enum', field: this.here(), allowed });
    else if (format && !hasFormat(text, format)) this.mismatches.push({ is: 'format', field: this.here(), format });
  }

  private here(): Field {
    return this.root.at(...this.path);
  }

  private owners(): Owner[] {
    return this.parents
      .flatMap((schema, depth) =>
        schema.type === 'object' ? [{ schema, field: this.root.at(...this.path.slice(0, depth)) }] : [],
      )
      .reverse();
  }
}
