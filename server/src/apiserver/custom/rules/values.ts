import { cached, once } from '../../../base/collections';
import { Failure, fail } from '../../../cel/failure';
import { parseTimestamp } from '../../../cel/library/time';
import { type CelList, CelMap, type CelValue, UNORDERED } from '../../../cel/values';
import { isIntOrString, schemaBelow, valuesSchemaOf } from '../../../kube/definitions';
import type { Field } from '../../../kube/field';
import { isMap } from '../../../kube/value';
import { readDuration } from '../formats';
import { propertiesOf, spellingsOf } from './declarations';

/** Each name by which a rule may read a property of an object: the property's own name, and its schema. */
type Members = ReadonlyMap<string, readonly [string, Field]>;

const members = new WeakMap<object, Members>();

function membersOf(schema: Field | undefined): Members | undefined {
  if (!schema || !isMap(schema.value) || valuesSchemaOf(schema)) return undefined;
  const named = (entry: [string, Field]): [string, [string, Field]][] => spellingsOf(entry[0]).map((as) => [as, entry]);
  return cached(members, schema.value, () => new Map([...propertiesOf(schema)].flatMap(named)));
}

/** A map or an object, whose entries are converted as they are read: one that is unknown spoils only its readers. */
class Entries extends CelMap {
  private readonly read = new Map<string, CelValue>();
  private readonly members: Members | undefined;
  private readonly keys = once(() => this.field.entries().map(([key]) => key));

  constructor(
    private readonly field: Field,
    private readonly schema: Field | undefined,
    private readonly values: Values,
  ) {
    super();
    this.members = membersOf(schema);
  }

  override get size(): number {
    return this.keys().length;
  }

  override has(key: CelValue): boolean {
    return this.get(key) !== undefined;
  }

  override get(key: CelValue): CelValue | undefined {
    if (typeof key !== 'string') return undefined;
    const [name, schema] = this.members?.get(key) ?? [key, this.schema && schemaBelow(this.schema, key)];
    const entry = this.field.get(name);
    // In an object, a null is as good as no value.
    if (entry.value === undefined || (entry.value === null && this.members)) return undefined;
    return cached(this.read, name, () => this.values.of(entry, schema));
  }

  override *entries(): Generator<[CelValue, CelValue]> {
    for (const key of this.keys()) {
      const value = this.get(key);
      if (value !== undefined) yield [key, value];
    }
  }
}

function textOf(text: string, format: string | undefined): CelValue {
  switch (format) {
    case 'duration':
      return { type: 'duration', nanos: readDuration(text) ?? fail(`"${text}" is not a duration`) };
    case 'date':
      return parseTimestamp(`${text}T00:00:00Z`);
    case 'date-time':
      return parseTimestamp(text);
    case 'byte':
      // Here Kubernetes decodes the alphabet for URLs, though it has checked for the plain one.
      if (/[+/]/.test(text)) fail('base64 with `+` or `/` cannot be read by a rule');
      return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    default:
      return text;
  }
}

/** Gives rules the values of one object. */
export class Values {
  /** `isSound` is false for a value that has a fault already, from which nothing more should follow. */
  constructor(private readonly isSound: (field: Field) => boolean) {}

  /** Throws a `Failure`. */
  of(field: Field, schema: Field | undefined): CelValue {
    const { value } = field;
    if (value === undefined || typeof value === 'symbol' || !this.isSound(field))
      throw new Failure('unbound', 'the value is not known');
    if (Array.isArray(value) && schema?.get('type').value === 'string') fail('a list stands in place of a string');
    if (Array.isArray(value)) return this.listOf(field, schema);
    if (isMap(value)) return new Entries(field, schema, this);
    if (typeof value === 'string')
      return textOf(value, schema && !isIntOrString(schema) ? schema.get('format').string : undefined);
    if (typeof value !== 'number' && typeof value !== 'bigint') return value;
    return schema?.get('type').value === 'number' ? Number(value) : (field.integer ?? value);
  }

  private listOf(field: Field, schema: Field | undefined): CelList {
    const items = schema && schemaBelow(schema, 0);
    const list = field.items().map((item) => this.of(item, items));
    const type = schema?.get('x-kubernetes-list-type').value;
    const keys = schema?.select('x-kubernetes-list-map-keys', '*') ?? [];
    const keyOf = (item: CelValue): CelValue =>
      item instanceof CelMap && type === 'map' ? keys.map(({ string = '' }) => item.get(string) ?? null) : item;
    if (type === 'set' || type === 'map') UNORDERED.set(list, keyOf);
    return list;
  }
}
