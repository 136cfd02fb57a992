import type { Field } from '../../../kube/field';
import { fromJsonSchema, type JsonSchema } from '../../../kube/jsonSchema';
import { isMap, startsWithPath } from '../../../kube/value';
import type { ManifestDocument } from '../../../manifest/document';
import { listOf } from '../../../manifest/identify';
import { contentsOf, isLoose, type KubeObject } from '../../../manifest/objects';
import type { Scope } from '../../../workspace/scope';
import { type Anchor, combined, definedShape, embeddedAnchor } from './foreign';
import { versionsOf } from './kinds';
import { PARAMETERS_ID, parametersShape } from './parametersShape';
import { type Shape, shapeOf } from './shape';

/** A place in a document, with all that is needed to say what belongs there. */
export interface Spot {
  readonly scope: Scope;
  readonly document: ManifestDocument;
  readonly field: Field;
}

export function objectAround({ document, field }: Spot): KubeObject | undefined {
  const { path } = field;
  return document.objects.find(({ root }) => startsWithPath(path, root.path));
}

/** The same, or the loose content of a document that has no object. */
export function contentAround({ document, field }: Spot): KubeObject | undefined {
  return contentsOf(document).find(({ root }) => startsWithPath(field.path, root.path));
}

/** Where an object starts, or will once it has a kind: at the top of the document, or at an item of a list. */
export function rootAround({ document, field }: Spot): Field {
  const { path } = field;
  let root = document.listOf && typeof path[0] === 'number' ? document.root.get(path[0]) : document.root;
  for (;;) {
    const [key, index] = path.slice(root.path.length);
    if (!listOf(root) || key !== 'items' || typeof index !== 'number') return root;
    root = root.at(key, index);
  }
}

export function ownFormatOf({ scope, document }: Spot): 'config' | 'driver' | undefined {
  const { root, file } = document;
  if (file === scope.config.file) return 'config';
  if (root.has('apiVersion') || root.has('kind')) return undefined;
  if (root.has('formatVersion') && (root.has('driver') || root.has('domain'))) return 'driver';
  return scope.isDriverSchema(file) ? 'driver' : undefined;
}

/** Of the kind alone, for as long as the version is missing or templated. */
function assumedShape(scope: Scope, root: Field): Shape | undefined {
  const version = root.get('apiVersion');
  const [info] = version.isUnset || version.isUnknown ? versionsOf(scope.schemas, root.get('kind').string) : [];
  return info && shapeOf(scope, scope.schemas.schemaOf(info.apiVersion, info.kind));
}

/** The outermost field at or above the spot whose shape is known. */
function anchorOf(spot: Spot): Anchor {
  const { scope, document } = spot;
  const format = ownFormatOf(spot);
  if (format)
    return [
      document.root,
      shapeOf(scope, { ...fromJsonSchema(scope.readBundled(`${format}.schema.json`) as JsonSchema), id: format }),
    ];
  const object = objectAround(spot);
  if (!object) return [rootAround(spot), assumedShape(scope, rootAround(spot))];
  return [
    object.root,
    shapeOf(scope, scope.schemas.schemaOf(object.apiVersion, object.kind)) ?? definedShape(object, scope),
  ];
}

export function fieldsOf(shape: Shape, field: Field, scope: Scope): ReadonlyMap<string, Shape> {
  const fields = new Map(shape.fields());
  const parameters = fields.get('parameters');
  return parameters?.id === PARAMETERS_ID
    ? fields.set('parameters', parametersShape(field, parameters, scope))
    : fields;
}

/** `undefined` in YAML that we know nothing of, and below a field that does not exist. */
export function shapeAt(spot: Spot): Shape | undefined {
  const object = contentAround(spot);
  const isForeign = object && (isLoose(object) || !spot.scope.schemas.isBuiltInGroup(object.group));
  const inner = isForeign && embeddedAnchor(object, spot.field, spot.scope);
  return combined(shapeBelow(anchorOf(spot), spot), inner ? shapeBelow(inner, spot) : undefined);
}

function shapeBelow(anchor: Anchor, spot: Spot): Shape | undefined {
  let [field, shape] = anchor;
  for (const step of spot.field.path.slice(field.path.length)) {
    const isMisshapen = shape?.form === 'list' ? isMap(field.value) : shape?.form === 'map' && typeof step === 'number';
    if (!shape || isMisshapen) return undefined;
    shape = fieldsOf(shape, field, spot.scope).get(String(step)) ?? shape.element();
    field = field.get(step);
  }
  return shape;
}
