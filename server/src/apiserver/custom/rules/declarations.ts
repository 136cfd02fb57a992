// How a rule sees a schema: as a CEL type, with the sizes from which Kubernetes estimates its cost.
import { cached, once, sum } from '../../../base/collections';
import type { SizeLimits } from '../../../cel/bounds';
import { RESERVED } from '../../../cel/syntax/tokens';
import { DYN, makeType, STRING, type Type, type TypeName } from '../../../cel/types';
import { isIntOrString, isResource, valuesSchemaOf } from '../../../kube/definitions';
import { Field } from '../../../kube/field';
import { byteLength } from '../../../kube/names';
import { isMap } from '../../../kube/value';

export interface Declaration {
  readonly type: Type;
  readonly limits: SizeLimits;
  /** The length of the shortest JSON that has this schema. */
  leastBytes(): number;
}

/** Where a schema sets no limit, a value may fill the whole request. */
export const REQUEST_BYTES = 3 * 1024 * 1024;
const CONTENT_BYTES = REQUEST_BYTES - 2;

const TEXT = { type: 'string' };
const COMMON_FIELDS = new Field({
  apiVersion: TEXT,
  kind: TEXT,
  metadata: { type: 'object', properties: { name: TEXT, generateName: TEXT } },
});
const COMMON_PATHS = [['apiVersion'], ['kind'], ['metadata', 'properties', 'name'], ['metadata', 'properties', 'generateName']]; // prettier-ignore

/** Of a whole object, a rule can also read the type and the name. */
export function propertiesOf(schema: Field): ReadonlyMap<string, Field> {
  const own = schema.get('properties');
  const isComplete = !isResource(schema) || COMMON_PATHS.every((path) => own.at(...path).isSet);
  return new Map([...own.entries(), ...(isComplete ? [] : COMMON_FIELDS.entries())]);
}

const ESCAPES: Readonly<Record<string, string>> = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };
const isKeyword = (name: string): boolean => RESERVED.has(name) || ['true', 'false', 'null', 'in'].includes(name);

/** The names by which a rule can read a property. Only the first has a known size. */
export function spellingsOf(name: string): string[] {
  if (isKeyword(name)) return [`__${name}__`, name];
  return /^(?!\d)[\w./-]+$/.test(name) ? [name.replace(/__|[./-]/g, (part) => `__${ESCAPES[part]}__`)] : [];
}

const scalar = (name: TypeName, leastBytes: number, size = 0): Declaration => ({
  type: makeType(name),
  limits: { size },
  leastBytes: () => leastBytes,
});

function declareText(schema: Field): Declaration {
  const most = schema.get('maxLength').number;
  const choices = schema.select('enum', '*').map(({ string = '' }) => byteLength(string));
  // A character may take four bytes.
  const bytes = most === undefined ? undefined : 4 * Math.max(most, 0);
  if (isIntOrString(schema)) return { ...scalar('dyn', 1, bytes ?? CONTENT_BYTES), type: DYN };
  switch (schema.get('format').string) {
    case 'byte':
      return scalar('bytes', 2, Math.max(most ?? CONTENT_BYTES, 0));
    case 'duration':
      return scalar('duration', 3, 32);
    case 'date':
      return scalar('timestamp', 12, 12);
    case 'date-time':
      return scalar('timestamp', 21, 32);
    default:
      return scalar('string', 2, bytes ?? (choices.length > 0 ? Math.max(...choices) : CONTENT_BYTES));
  }
}

function declareCollection(schema: Field, inner: Field, isList: boolean): Declaration | undefined {
  const item = declare(inner);
  if (!item) return undefined;
  const most = schema.get(isList ? 'maxItems' : 'maxProperties').number;
  const size = Math.max(most ?? Math.floor(CONTENT_BYTES / (item.leastBytes() + (isList ? 1 : 6))), 0);
  return {
    type: isList ? makeType('list', item.type) : makeType('map', STRING, item.type),
    limits: { size, values: item.limits, keys: isList ? undefined : { size: 0 } },
    leastBytes: () => 2,
  };
}

function nameOf(schema: Field): string {
  if (schema.parent?.key === 'properties' || schema.parent === COMMON_FIELDS) return String(schema.key);
  return schema.key === 'openAPIV3Schema' || !schema.parent ? 'object' : `${nameOf(schema.parent)}[]`;
}

function declareObject(schema: Field): Declaration {
  const properties = once(() => propertiesOf(schema));
  const members = once(() =>
    [...properties()].flatMap(([name, property]) => {
      const declaration = declare(property);
      return declaration ? [{ spellings: spellingsOf(name), ...declaration }] : [];
    }),
  );
  const fields = once(() => new Map(members().flatMap(({ spellings, type }) => spellings.map((name) => [name, type]))));
  const bytesOf = (name: string): number => {
    const property = properties().get(name);
    const declaration = property?.get('default').isUnset ? declare(property) : undefined;
    return declaration ? byteLength(name) + declaration.leastBytes() + 4 : 0;
  };
  const object = {
    name: nameOf(schema),
    get fields() {
      return fields();
    },
  };
  return {
    type: { name: 'object', params: [], object },
    limits: { size: 0, field: (name) => members().find(({ spellings }) => spellings[0] === name)?.limits },
    leastBytes: once(() => 2 + sum(new Set(schema.select('required', '*').map(({ string = '' }) => string)), bytesOf)),
  };
}

function declareAnew(schema: Field): Declaration | undefined {
  const values = valuesSchemaOf(schema);
  switch (isIntOrString(schema) ? 'string' : schema.get('type').string) {
    case 'string':
      return declareText(schema);
    case 'boolean':
      return scalar('bool', 4);
    case 'integer':
      return scalar('int', 1);
    case 'number':
      return scalar('double', 1);
    case 'array':
      return declareCollection(schema, schema.get('items'), true);
    case 'object':
      return values ? declareCollection(schema, values, false) : declareObject(schema);
    default:
      return undefined;
  }
}

const declarations = new WeakMap<object, { readonly is: Declaration | undefined }>();

/** `undefined` for a schema with no type, which no rule can read. Each object has a type of its own. */
export function declare(schema: Field): Declaration | undefined {
  return isMap(schema.value) ? cached(declarations, schema.value, () => ({ is: declareAnew(schema) })).is : undefined;
}
