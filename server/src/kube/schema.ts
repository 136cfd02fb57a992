import type { Field } from './field';

export type Scalar = string | number | boolean;

/** What may be written at one place: in a Kubernetes type, a custom resource, a driver's parameters or a file with a JSON Schema. */
export interface TypeSchema {
  readonly type:
    'string' | 'integer' | 'number' | 'boolean' | 'quantity' | 'int-or-string' | 'list' | 'map' | 'object' | 'any';
  /** The type as shown to the user, where `type` does not tell it all. */
  readonly label?: string;
  /** Markdown. Kubernetes' own types keep theirs apart, by `definition`. */
  readonly description?: string;
  /** Every other value is refused. Has `''` where that stands for the default. */
  readonly enum?: readonly Scalar[];
  /** Documented values, which are not always insisted on. */
  readonly suggestions?: readonly Scalar[];
  /** Of a string. */
  readonly format?: string;
  /** If omitted, 64 for an integer and 32 for an integer or string. */
  readonly bits?: 32 | 64;
  /** A list's items, or the values of keys that are not among `fields`. With neither, anything may be written inside. */
  readonly items?: TypeSchema;
  /** The fields that tell a list's items apart. */
  readonly keys?: readonly string[];
  readonly fields?: ReadonlyMap<string, TypeSchema>;
  /** As documented. The server lets some of them be left out, so this is no ground for an error. */
  readonly required?: readonly string[];
  /** The OpenAPI definition of a Kubernetes type, such as `io.k8s.api.resource.v1beta2.Device`. */
  readonly definition?: string;
  /** In a custom resource, the schema as its CRD writes it, which has the constraints too. */
  readonly openApi?: Field;
  /** The name by which tables know the type, the same in every version: `resource.Device`. */
  readonly id?: string;
}
