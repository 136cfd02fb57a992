// What belongs where in a custom resource or in loose YAML: by its CRD, and by the pods and requests that it holds.
import { servedVersion } from '../../../apiserver/custom/customDryRun';
import { fromOpenApi } from '../../../apiserver/custom/typeSchema';
import { selectorListsOf } from '../../../devices/selector/written';
import { RESOURCE_GROUP } from '../../../kube/claims';
import { schemaOfVersion } from '../../../kube/definitions';
import type { Field } from '../../../kube/field';
import { containersOf, isKnownOwner, podsOf } from '../../../kube/podSpecs';
import { startsWithPath } from '../../../kube/value';
import type { KubeObject } from '../../../manifest/objects';
import { definitionsOf } from '../../../workspace/definitions';
import type { Scope } from '../../../workspace/scope';
import { type Shape, shapeOf } from './shape';

/** A field whose shape is known without looking further up. */
export type Anchor = readonly [Field, Shape | undefined];

/** Of the whole object, by the nearest CRD that serves its version. */
export function definedShape(object: KubeObject, scope: Scope): Shape | undefined {
  const [definition] = definitionsOf(object, scope)?.copies ?? [];
  const version = definition && servedVersion(object, definition.root);
  return version && shapeOf(scope, fromOpenApi(schemaOfVersion(version.field), definition.document, scope.schemas));
}

function below(shape: Shape | undefined, ...steps: string[]): Shape | undefined {
  return steps.reduce((outer, step) => (step === '*' ? outer?.element() : outer?.fields().get(step)), shape);
}

function podAnchors(object: KubeObject, scope: Scope): Anchor[] {
  const pods = podsOf(object);
  if (pods.length === 0 && !isKnownOwner(object)) return [];
  const holder = shapeOf(scope, scope.schemas.schemaOf('v1', 'PodTemplate'));
  const [template, podSpec] = [below(holder, 'template'), below(holder, 'template', 'spec')];
  const anchors = pods.flatMap(({ spec, isPartial }): Anchor[] => {
    if (!isPartial && spec.parent) return [[spec.parent, template]];
    const containers = containersOf(spec).map((field): Anchor => [field, below(podSpec, 'containers', '*')]);
    const parts = spec.entries().map(([key, field]): Anchor => [field, below(podSpec, key)]);
    // A spec that is its own container has fields of the operator's choosing.
    const isOwnContainer = containers.some(([{ path }]) => path.length <= spec.path.length);
    return isOwnContainer ? parts.filter(([{ key, path }]) => key === path.at(-1)) : [...containers, [spec, podSpec]];
  });
  return [[object.root.get('metadata'), below(holder, 'metadata')], ...anchors];
}

/** Another YAML extension knows nothing of these places, so they count as ours. */
function requestAnchors(object: KubeObject, scope: Scope): Anchor[] {
  const lists = selectorListsOf(object, scope.target).filter(({ form }) => form === 'copy');
  const claim = lists.length > 0 ? scope.schemas.schemaOf(`${RESOURCE_GROUP}/v1`, 'ResourceClaim') : undefined;
  const request = below(shapeOf(scope, claim, false), 'spec', 'devices', 'requests', '*');
  const exactly = below(request, 'exactly');
  return lists.flatMap(({ holder }): Anchor[] => {
    const whole =
      holder.key === 'exactly' ? holder.parent : holder.parent?.key === 'firstAvailable' && holder.parent.parent;
    if (whole) return [[whole, request]];
    return ['deviceClassName', 'selectors', 'capacity'].map((key) => [holder.get(key), below(exactly, key)]);
  });
}

/** The pod, container or request that a field is in. */
export function embeddedAnchor(object: KubeObject, field: Field, scope: Scope): Anchor | undefined {
  return [...requestAnchors(object, scope), ...podAnchors(object, scope)].find(([{ path }]) =>
    startsWithPath(field.path, path),
  );
}

/** The CRD says which fields there are. Kubernetes' own type adds our notes, and the names to choose from. */
export function combined(defined: Shape | undefined, builtIn: Shape | undefined): Shape | undefined {
  if (!defined || !builtIn) return defined ?? builtIn;
  const isLeftOpen = defined.typeName === 'any value' || (defined.form === 'object' && defined.fields().size === 0);
  if (isLeftOpen || defined.form !== builtIn.form) return isLeftOpen ? builtIn : defined;
  return {
    ...builtIn,
    required: defined.required,
    byDefault: defined.byDefault,
    values: defined.values.length > 0 ? defined.values : builtIn.values,
    isUpstream: defined.isUpstream,
    description: () => defined.description() ?? builtIn.description(),
    fields: () => {
      const known = builtIn.fields();
      return new Map([...defined.fields()].map(([name, own]) => [name, combined(own, known.get(name)) ?? own]));
    },
    element: () => combined(defined.element(), builtIn.element()),
  };
}
