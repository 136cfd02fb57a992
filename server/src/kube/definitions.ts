// What a CustomResourceDefinition says of its kind. A schema stays the `Field` that the CRD writes.
import type { Field } from './field';

export const DEFINITION_GROUP = 'apiextensions.k8s.io';
export const DEFINITION_KIND = 'CustomResourceDefinition';
export const RULES_KEYWORD = 'x-kubernetes-validations';

export function isDefinition({ apiVersion, kind }: { readonly apiVersion: string; readonly kind: string }): boolean {
  return kind === DEFINITION_KIND && apiVersion === `${DEFINITION_GROUP}/v1`;
}

export interface DefinedVersion {
  readonly apiVersion: string;
  readonly isServed: boolean;
  readonly isDeprecated: boolean;
  /** Its item of `spec.versions`. */
  readonly field: Field;
}

export interface DefinedKind {
  readonly group: string;
  readonly kind: string;
  readonly namespaced: boolean;
  readonly versions: readonly DefinedVersion[];
}

/** `undefined` if the group or the kind is missing or templated. It reads nothing inside the schemas. */
export function kindDefinedBy(definition: Field): DefinedKind | undefined {
  const spec = definition.get('spec');
  const [group, kind] = [spec.get('group').string, spec.at('names', 'kind').string];
  if (!group || !kind) return undefined;
  const versions = spec.select('versions', '*').map((field) => ({
    apiVersion: `${group}/${field.get('name').string}`,
    isServed: field.get('served').isUnknown || field.get('served').boolean === true,
    isDeprecated: field.get('deprecated').boolean === true,
    field,
  }));
  return { group, kind, namespaced: spec.get('scope').string === 'Namespaced', versions };
}

export const schemaOfVersion = (version: Field): Field => version.at('schema', 'openAPIV3Schema');

export const isSwitchedOn = (schema: Field, keyword: string): boolean => schema.get(keyword).value === true;

export const isIntOrString = (schema: Field): boolean => isSwitchedOn(schema, 'x-kubernetes-int-or-string');

export const isEmbedded = (schema: Field): boolean => isSwitchedOn(schema, 'x-kubernetes-embedded-resource');

/** A whole object, which has `apiVersion`, `kind` and `metadata` whether or not the schema lists them. */
export const isResource = (schema: Field): boolean => isEmbedded(schema) || schema.key === 'openAPIV3Schema';

/** The schema of a map's values, as opposed to a bare `true` or `false`. */
export function valuesSchemaOf(schema: Field): Field | undefined {
  const values = schema.get('additionalProperties');
  return values.isSet && values.boolean === undefined ? values : undefined;
}

/** The schema of one item or entry. */
export function schemaBelow(schema: Field, key: string | number): Field | undefined {
  const own = typeof key === 'number' ? schema.get('items') : schema.at('properties', key);
  if (own.isSet) return own;
  return typeof key === 'number' || own.isUnknown ? undefined : valuesSchemaOf(schema);
}
