import type { Field } from '../field';
import { childOf, formatPath, isMap, startsWithPath, type Value, type ValueMap } from '../value';
import { mapsBelow } from '../walk';
import { exactly } from './counts';
import type { PodTemplate } from './template';

/** Kubernetes' own groups, and those of policies, whose pod specs are patterns. */
const MAKES_NO_PODS = /^[^.]*$|\.k8s\.io$|(^|\.)(kyverno\.io|gatekeeper\.sh)$/;

const listsAny = (list: Value | undefined, keys: readonly string[]): boolean =>
  Array.isArray(list) && list.some((item) => keys.some((key) => childOf(item, key) !== undefined && isMap(item)));

function isPodSpec(map: ValueMap): boolean {
  return (
    listsAny(map['containers'], ['name', 'image']) ||
    listsAny(map['resourceClaims'], ['resourceClaimName', 'resourceClaimTemplateName']) ||
    typeof map['hostUsers'] === 'boolean'
  );
}

/** What looks like a pod spec in a custom resource, but for the `known` ones. How many pods it stands for is not known. */
export function podsByShape(group: string, root: Field, known: readonly Field[]): PodTemplate[] {
  if (MAKES_NO_PODS.test(group)) return [];
  const taken = new Set(known.map(({ path }) => formatPath(path)));
  const status = root.get('status').path;
  return mapsBelow(root, isPodSpec)
    .filter(({ path }) => !taken.has(formatPath(path)) && !startsWithPath(path, status))
    .map((spec) => {
      const template = (spec.key === 'spec' && spec.parent !== root && spec.parent) || undefined;
      const role = formatPath((template ?? spec).path.slice(root.path.length));
      return { role, template: template ?? spec, spec, replicas: exactly(undefined), isPartial: true, isAlone: true };
    });
}
