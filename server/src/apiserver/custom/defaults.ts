import { isResource, isSwitchedOn, schemaBelow } from '../../kube/definitions';
import { Field } from '../../kube/field';
import { childOf, entriesOf, isMap, setEntry, UNKNOWN, type Value, type ValueMap } from '../../kube/value';

/** What takes the place of a null: itself where it is allowed, else the default, else nothing. */
function forNull(schema: Field | undefined): Value | undefined {
  return !schema || isSwitchedOn(schema, 'nullable') ? null : (schema.get('default').value ?? undefined);
}

/** Metadata passes through a type that leaves out what is empty. */
function withoutBlanks(metadata: Value): Value {
  if (metadata === UNKNOWN) return metadata;
  const isKept = (value: Value): boolean =>
    value !== null && value !== '' && (typeof value !== 'object' || Object.keys(value).length > 0);
  return Object.fromEntries(Object.entries(entriesOf(metadata)).filter(([, value]) => isKept(value)));
}

/** A copy of the value as validation sees it: with defaults, and without the nulls that stand for nothing. */
export function withDefaults(value: Value, schema: Field | undefined): Value {
  if (!schema) return value;
  if (Array.isArray(value)) {
    const items = schemaBelow(schema, 0);
    return value.map((item) => withDefaults(item ?? forNull(items) ?? null, items));
  }
  if (!isMap(value)) return value;
  const map: ValueMap = {};
  for (const [key, written] of Object.entries(value)) {
    const below = schemaBelow(schema, key);
    const kept = written ?? forNull(below);
    if (kept === undefined) continue;
    setEntry(map, key, withDefaults(key === 'metadata' && isResource(schema) ? withoutBlanks(kept) : kept, below));
  }
  const properties = schema.get('properties');
  for (const [key, property] of Object.entries(entriesOf(properties.value))) {
    const byDefault = childOf(property, 'default') ?? null;
    if (byDefault !== null && !Object.hasOwn(map, key))
      setEntry(map, key, withDefaults(byDefault, new Field(property, properties, key)));
  }
  return map;
}
