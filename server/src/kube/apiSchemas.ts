import { cached } from '../base/collections';
import type { ReadBundled } from './bundled';
import type { Release } from './releases/release';
import type { TypeSchema } from './schema';

export interface KindInfo {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespaced: boolean;
  readonly servedByDefault: boolean;
  /** Both may lie in the future: an alpha or beta version is given its dates at birth. */
  readonly deprecatedIn?: string;
  readonly removedIn?: string;
  /** Whether the release has reached `deprecatedIn`. */
  readonly isDeprecated: boolean;
  /** The `apiVersion` that succeeds this one. */
  readonly replacement?: string;
}

/** A key of `SCALARS`, or the name of a definition: bare if it is in the same file. */
export type StoredType =
  string | { enum: string[] } | { suggestions: string[] } | { list: StoredType; keys?: string[] } | { map: StoredType };

export interface StoredDefinition {
  fields: Record<string, StoredType>;
  required?: string[];
}

interface StoredPackage {
  definitions: Record<string, StoredDefinition>;
}

export interface StoredKind extends Omit<KindInfo, 'isDeprecated'> {
  readonly definition: string;
}

const SCALARS: Readonly<Record<string, TypeSchema>> = {
  string: { type: 'string' },
  byte: { type: 'string', format: 'byte' },
  'date-time': { type: 'string', format: 'date-time' },
  int32: { type: 'integer', bits: 32 },
  int64: { type: 'integer', bits: 64 },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  quantity: { type: 'quantity' },
  'int-or-string': { type: 'int-or-string' },
  any: { type: 'any' },
};

/** The API group of an `apiVersion`; empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** A definition's package, which names its file, and its bare name. */
export function splitDefinitionName(name: string): [file: string, bare: string] {
  const dot = name.lastIndexOf('.');
  return [name.slice(0, dot), name.slice(dot + 1)];
}

/** Every kind that a release can serve. A file is read when the fields of one of its definitions are first asked for. */
export class ApiSchemas {
  private index?: { kinds: KindInfo[]; byName: Map<string, StoredKind & KindInfo>; groups: Set<string> };
  private readonly files = new Map<string, Record<string, StoredDefinition>>();
  private readonly objects = new Map<string, TypeSchema>();

  /** `read` takes the name of a file in the release's folder. */
  constructor(
    private readonly read: ReadBundled,
    private readonly release: Release,
  ) {}

  isBuiltInGroup(group: string): boolean {
    return this.loadIndex().groups.has(group);
  }

  kinds(): readonly KindInfo[] {
    return this.loadIndex().kinds;
  }

  info(apiVersion: string, kind: string): KindInfo | undefined {
    return this.loadIndex().byName.get(`${apiVersion} ${kind}`);
  }

  schemaOf(apiVersion: string, kind: string): TypeSchema | undefined {
    const stored = this.loadIndex().byName.get(`${apiVersion} ${kind}`);
    return stored && this.object(stored.definition, false);
  }

  /** Whether some version of a type, such as `resource.Device`, has the field. */
  hasField(typeId: string, field: string): boolean {
    const [group, bare = ''] = typeId.split('.');
    const files = new Set(
      [...this.loadIndex().byName.values()].map(({ definition }) => splitDefinitionName(definition)[0]),
    );
    return [...files.add('io.k8s.apimachinery.pkg.apis.meta.v1')].some(
      (file) => file.split('.').at(-2) === group && Object.hasOwn(this.definitionsIn(file)[bare]?.fields ?? {}, field),
    );
  }

  private loadIndex(): NonNullable<ApiSchemas['index']> {
    if (this.index) return this.index;
    const kinds = (this.read('kinds.json') as { kinds: StoredKind[] }).kinds.map((kind) => ({
      ...kind,
      isDeprecated: Number(kind.deprecatedIn?.split('.')[1]) <= this.release.minor,
    }));
    return (this.index = {
      kinds,
      byName: new Map(kinds.map((kind) => [`${kind.apiVersion} ${kind.kind}`, kind])),
      // No version of `extensions` is left, but nobody else may use the name.
      groups: new Set(['extensions', ...kinds.map((kind) => groupOf(kind.apiVersion))]),
    });
  }

  private definitionsIn(file: string): Record<string, StoredDefinition> {
    return cached(this.files, file, () => (this.read(`${file}.json`) as StoredPackage).definitions);
  }

  private definition(name: string): StoredDefinition {
    const [file, bare] = splitDefinitionName(name);
    const definition = this.definitionsIn(file)[bare];
    if (!definition) throw new Error(`The bundled schemas lack ${name}.`);
    return definition;
  }

  /** A create discards `status` after decoding it, so below one no enum is enforced. */
  private object(name: string, inStatus: boolean): TypeSchema {
    const key = inStatus ? `${name} in status` : name;
    const known = this.objects.get(key);
    if (known) return known;
    const definition = (): StoredDefinition => this.definition(name);
    const resolveField = ([field, type]: [string, StoredType]): [string, TypeSchema] => [
      field,
      this.resolve(type, splitDefinitionName(name)[0], inStatus || field === 'status'),
    ];
    let fields: Map<string, TypeSchema> | undefined;
    const schema: TypeSchema = {
      type: 'object',
      definition: name,
      id: `${name.split('.').at(-3)}.${splitDefinitionName(name)[1]}`,
      get fields() {
        return (fields ??= new Map(Object.entries(definition().fields).map(resolveField)));
      },
      get required() {
        return definition().required ?? [];
      },
    };
    this.objects.set(key, schema);
    return schema;
  }

  private resolve(type: StoredType, file: string, inStatus: boolean): TypeSchema {
    if (typeof type === 'string')
      return SCALARS[type] ?? this.object(type.includes('.') ? type : `${file}.${type}`, inStatus);
    if ('list' in type) return { type: 'list', items: this.resolve(type.list, file, inStatus), keys: type.keys };
    if ('map' in type) return { type: 'map', items: this.resolve(type.map, file, inStatus) };
    if ('enum' in type && inStatus) return { type: 'string', suggestions: type.enum.filter(Boolean) };
    return { type: 'string', ...type };
  }
}
