import { splitDefinitionName, type StoredDefinition, type StoredType } from '../../server/src/kube/apiSchemas';
import type { Referee } from './client';

interface OpenApiSchema {
  type?: string;
  format?: string;
  enum?: string[];
  $ref?: string;
  allOf?: OpenApiSchema[];
  items?: OpenApiSchema;
  properties?: Record<string, OpenApiSchema>;
  additionalProperties?: OpenApiSchema;
  required?: string[];
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-group-version-kind'?: { group: string; version: string; kind: string }[];
}

/** Types with a decoder of their own, which OpenAPI does not describe well. */
const CUSTOM_DECODED: Record<string, string> = {
  Quantity: 'quantity',
  IntOrString: 'int-or-string',
  RawExtension: 'any',
  FieldsV1: 'any',
};

/** The structure of the server's OpenAPI documents. Names are in full, and every enum is still a suggestion. */
export class OpenApi {
  /** Those that the kinds asked for so far can reach. */
  readonly definitions = new Map<string, StoredDefinition>();

  private constructor(private readonly schemas: Record<string, OpenApiSchema>) {}

  static async fetch(referee: Referee, apiVersions: Iterable<string>): Promise<OpenApi> {
    const schemas = {};
    for (const apiVersion of apiVersions) {
      const path = apiVersion === 'v1' ? 'api/v1' : `apis/${apiVersion}`;
      const { status, body } = await referee.http('all', 'GET', `/openapi/v3/${path}`);
      if (status !== 200) throw new Error(`No OpenAPI document for ${apiVersion}: status ${status}.`);
      Object.assign(schemas, (body as { components: { schemas: object } }).components.schemas);
    }
    return new OpenApi(schemas);
  }

  definitionOf(apiVersion: string, kind: string): string {
    const name = Object.keys(this.schemas).find((name) =>
      this.schemas[name]?.['x-kubernetes-group-version-kind']?.some(
        (other) => other.kind === kind && [other.group, other.version].filter(Boolean).join('/') === apiVersion,
      ),
    );
    if (!name) throw new Error(`No definition of ${apiVersion} ${kind}.`);
    this.reference(name);
    return name;
  }

  private reference(name: string): StoredType {
    const schema = this.schemas[name] ?? {};
    const custom = CUSTOM_DECODED[splitDefinitionName(name)[1]];
    if (custom) return custom;
    if (schema.type !== 'object') return this.typeOf(schema);
    if (!this.definitions.has(name)) {
      const definition: StoredDefinition = { fields: {}, required: schema.required };
      this.definitions.set(name, definition);
      for (const [field, type] of Object.entries(schema.properties ?? {})) definition.fields[field] = this.typeOf(type);
    }
    return name;
  }

  private typeOf(schema: OpenApiSchema): StoredType {
    const reference = schema.$ref ?? schema.allOf?.[0]?.$ref;
    if (reference) return this.reference(reference.slice(reference.lastIndexOf('/') + 1));
    if (schema.items) return { list: this.typeOf(schema.items), keys: schema['x-kubernetes-list-map-keys'] };
    if (schema.additionalProperties) return { map: this.typeOf(schema.additionalProperties) };
    if (schema.enum) return { suggestions: schema.enum.filter(Boolean) };
    if (schema.type === 'string' || schema.type === 'integer') return schema.format ?? schema.type;
    return schema.type ?? 'any';
  }
}
