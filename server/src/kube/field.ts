import { UNKNOWN, childOf, isMap, type Path, type Value } from './value';

/**
 * A place in a document and the value there, if any. Every accessor is total: a missing, mistyped or
 * templated value reads as `undefined` or as no items, so that code walks a half-written object safely.
 */
export class Field {
  constructor(
    readonly value: Value | undefined,
    readonly parent?: Field,
    readonly key?: string | number,
  ) {}

  /** From the top of the document, which for an item of a `List` starts with `items`. */
  get path(): Path {
    return this.parent && this.key !== undefined ? [...this.parent.path, this.key] : [];
  }

  get(key: string | number): Field {
    return new Field(childOf(this.value, key), this, key);
  }

  at(...path: Path): Field {
    let field: Field | undefined;
    for (let i = 0; i < path.length; i++) field = (field ?? this).get(path[i] ?? '');
    return field ?? this;
  }

  /** Every written field that `pattern` leads to, where `*` stands for each item or entry. */
  select(...pattern: Path): Field[] {
    let fields: Field[] = [this];
    for (const step of pattern) {
      const next: Field[] = [];
      for (const field of fields) {
        if (step === '*') for (const child of field.children()) next.push(child);
        else if (field.has(step)) next.push(field.get(step));
      }
      fields = next;
    }
    return fields;
  }

  /** Whether the key is written here, even with a null or templated value. */
  has(key: string | number): boolean {
    return this.value !== UNKNOWN && childOf(this.value, key) !== undefined;
  }

  /** Has a literal value. The API server reads `null` as not set. */
  get isSet(): boolean {
    return !this.isUnset && !this.isUnknown;
  }

  /** Certainly has no value. A templated field is neither set nor unset. */
  get isUnset(): boolean {
    return this.value === undefined || this.value === null;
  }

  /** Templated, or below a templated field. */
  get isUnknown(): boolean {
    return this.value === UNKNOWN;
  }

  get string(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  /** Rounded beyond 2^53; `integer` is exact. */
  get number(): number | undefined {
    return typeof this.value === 'number' || typeof this.value === 'bigint' ? Number(this.value) : undefined;
  }

  get integer(): bigint | undefined {
    if (typeof this.value === 'bigint') return this.value;
    return typeof this.value === 'number' && Number.isInteger(this.value) ? BigInt(this.value) : undefined;
  }

  get boolean(): boolean | undefined {
    return typeof this.value === 'boolean' ? this.value : undefined;
  }

  items(): Field[] {
    return Array.isArray(this.value) ? this.value.map((item, i) => new Field(item, this, i)) : [];
  }

  entries(): [key: string, field: Field][] {
    const map = this.value;
    return isMap(map) ? Object.keys(map).map((key) => [key, new Field(map[key], this, key)]) : [];
  }

  children(): Field[] {
    return Array.isArray(this.value) ? this.items() : this.entries().map(([, field]) => field);
  }
}
