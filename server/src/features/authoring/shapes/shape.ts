import { splitDefinitionName } from '../../../kube/apiSchemas';
import type { ReadBundled } from '../../../kube/bundled';
import type { Scalar, TypeSchema } from '../../../kube/schema';
import type { Scope } from '../../../workspace/scope';
import type { Documentation, Markdown } from '../../markdown';
import { noteFor } from '../notes';
import { upstreamDescription } from './descriptions';

/** A schema at one place in a document, as hover and completion show it. */
export interface Shape {
  readonly form: 'object' | 'map' | 'list' | 'scalar';
  /** As shown to the user: `string`, `list of Container`. */
  readonly typeName: string;
  /** The same in every API version: `resource.DeviceClaim.requests`, or with `.*` its items. */
  readonly id: string;
  readonly required: boolean;
  /** The known values of a scalar. */
  readonly values: readonly Scalar[];
  /** Comes from the Kubernetes API or from a CRD, which other extensions know too. */
  readonly isUpstream: boolean;
  /** Of a field of a Kubernetes type: that type's id, and the field's name. */
  readonly member?: readonly [type: string, field: string];
  /** The feature gate of this field, or else of the nearest one above it that has one. */
  readonly gate?: string;
  /** What a CRD fills in if it is left out. */
  readonly byDefault?: Scalar;
  description(): Documentation | undefined;
  fields(): ReadonlyMap<string, Shape>;
  /** Of a list's items or a map's values. */
  element(): Shape | undefined;
}

/** Types that hold the same fields as another, in some version. */
const TWINS: Readonly<Record<string, string>> = {
  'resource.DeviceRequest': 'resource.ExactDeviceRequest',
  'resource.DeviceSubRequest': 'resource.ExactDeviceRequest',
  'resource.BasicDevice': 'resource.Device',
  'resource.DeviceClassConfiguration': 'resource.DeviceClaimConfiguration',
  'scheduling.PodGroupTemplate': 'scheduling.PodGroupSpec',
  'scheduling.CompositePodGroupTemplate': 'scheduling.CompositePodGroupSpec',
  'core.EphemeralContainer': 'core.Container',
};

function fieldId(type: string, field: string): string {
  return noteFor(`${type}.${field}`) ? `${type}.${field}` : `${TWINS[type] ?? type}.${field}`;
}

function typeNameOf(schema: TypeSchema): string {
  if (schema.label !== undefined) return schema.label;
  switch (schema.type) {
    case 'object':
      return schema.definition ? splitDefinitionName(schema.definition)[1] : 'object';
    case 'list':
    case 'map':
      return schema.items ? `${schema.type} of ${typeNameOf(schema.items)}` : schema.type;
    case 'string':
      return schema.format === 'byte' ? 'base64 string' : (schema.format ?? 'string');
    case 'int-or-string':
      return 'integer or string';
    case 'any':
      return 'any value';
    default:
      return schema.type;
  }
}

/** Where a schema is used. The same type may be required in one place, or described in other words. */
type Position = Pick<Shape, 'id' | 'isUpstream' | 'gate' | 'member'> & Partial<Pick<Shape, 'required' | 'description'>>;

function shapeIn(read: ReadBundled, schema: TypeSchema, position: Position): Shape {
  const { id, isUpstream, required = false } = position;
  const { type, definition, items } = schema;
  const [gate, typeName] = [noteFor(id)?.gate ?? position.gate, typeNameOf(schema)];
  const values = (schema.suggestions ?? schema.enum ?? []).filter((value) => value !== '' || !isUpstream);
  const byDefault = schema.openApi?.get('default');
  const upstream = (field?: string): Markdown | undefined =>
    definition ? upstreamDescription(read, definition, field) : undefined;
  const field = ([name, inner]: [string, TypeSchema]): [string, Shape] => [
    name,
    shapeIn(read, inner, {
      id: fieldId(schema.id ?? id, name),
      member: isUpstream && schema.id ? [schema.id, name] : undefined,
      required: schema.required?.includes(name),
      isUpstream,
      gate,
      description: () => upstream(name),
    }),
  ];
  return {
    form: type === 'object' || type === 'list' || type === 'map' ? type : 'scalar',
    typeName,
    id,
    member: position.member,
    required,
    values: typeName === 'boolean' ? [true, false] : values,
    isUpstream,
    gate,
    byDefault: byDefault?.string ?? byDefault?.number ?? byDefault?.boolean,
    description: () => position.description?.() ?? schema.description ?? upstream(),
    fields: () => new Map([...(schema.fields ?? [])].map(field)),
    element: () => items && shapeIn(read, items, { id: `${id}.*`, isUpstream, gate }),
  };
}

/** Of a whole object or file. */
export function shapeOf(
  { readBundled }: Scope,
  schema: TypeSchema | undefined,
  isUpstream = (schema?.definition ?? schema?.openApi) !== undefined,
): Shape | undefined {
  return schema && shapeIn(readBundled, schema, { id: schema.id ?? '', isUpstream });
}
