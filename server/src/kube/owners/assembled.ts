import { Field } from '../field';
import { entriesOf, isMap, type Path, type Value } from '../value';

/** The keys or the items of what is assembled. Keys that are not listed are those of the written map. */
type Parts = Readonly<Record<string, Field>> | readonly Field[];

const isList = (parts: Parts): parts is readonly Field[] => Array.isArray(parts);

function valueOf(written: Field, parts: Parts | undefined): Value | undefined {
  if (!parts || written.isUnknown) return written.value;
  if (isList(parts)) return parts.map(({ value }) => value ?? null);
  const map = { ...entriesOf(written.value) };
  for (const [key, { value }] of Object.entries(parts)) {
    if (value === undefined) delete map[key];
    else map[key] = value;
  }
  return map;
}

class Assembled extends Field {
  constructor(
    private readonly written: Field,
    private readonly parts: Parts | undefined,
    parent: Field | undefined,
    key: string | number | undefined,
  ) {
    super(valueOf(written, parts), parent, key);
  }

  override get path(): Path {
    return this.written.path;
  }

  override get(key: string | number): Field {
    const { parts = {} } = this;
    const part = Object.hasOwn(parts, key) ? (parts as Record<string, Field>)[key] : undefined;
    return new Assembled(part ?? this.written.get(key), undefined, this, key);
  }

  override items(): Field[] {
    return Array.isArray(this.value) ? this.value.map((_, i) => this.get(i)) : [];
  }

  override entries(): [key: string, field: Field][] {
    return isMap(this.value) ? Object.keys(this.value).map((key) => [key, this.get(key)]) : [];
  }
}

/**
 * A map or a list as an operator puts it together, such as a pod spec whose container is written elsewhere. It reads
 * like any other field, and the `path` of each part is where that part is written.
 */
export function assembled(written: Field, parts: Parts): Field {
  return new Assembled(written, parts, written.parent, written.key);
}

/** A pod spec with these containers before those that it lists. */
export function withContainers(spec: Field, containers: readonly Field[]): Field {
  const [listed, added] = [spec.get('containers'), containers.filter(({ isUnset }) => !isUnset)];
  return added.length === 0 ? spec : assembled(spec, { containers: assembled(listed, [...added, ...listed.items()]) });
}
