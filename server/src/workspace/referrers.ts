import { groupBy } from '../base/collections';
import { folderOf } from '../base/paths';
import { POD_TYPES, claimEntriesOf, podsOf } from '../kube/podSpecs';
import type { KubeObject } from '../manifest/objects';
import { SCHEDULING_GROUP, podNamespaceOf } from './references';
import type { Scope } from './scope';

interface Referrer {
  readonly object: KubeObject;
  readonly name: string | undefined;
  /** Its place among all referrers. */
  readonly rank: number;
}

/** Each object that names a claim, a template, a PodGroup or a Workload. */
function referrers(scope: Scope): readonly Referrer[] {
  return scope.memo('referrers', () => {
    const types = [...POD_TYPES, { group: SCHEDULING_GROUP, kind: 'PodGroup' }];
    const objects = types.flatMap(({ group, kind }) => scope.all(group, kind));
    const names = objects.flatMap((object) => {
      const specs = object.kind === 'PodGroup' ? [object.root.get('spec')] : podsOf(object).map(({ spec }) => spec);
      return [
        ...claimEntriesOf(object).flatMap((entry) => [
          ...entry.select('resourceClaimName'),
          ...entry.select('resourceClaimTemplateName'),
        ]),
        ...specs.flatMap((spec) => [
          ...spec.select('schedulingGroup', 'podGroupName'),
          ...spec.select('podGroupTemplateRef', 'workload', 'workloadName'),
          ...spec.select('workloadRef', object.kind === 'PodGroup' ? 'workloadName' : 'name'),
        ]),
      ].map((field) => ({ object, name: field.string }));
    });
    return names.map((referrer, rank) => ({ ...referrer, rank }));
  });
}

/** Those that name `target` and may share its namespace. With `beside`, only those in its folder. */
function lookUp(target: KubeObject, beside: boolean, scope: Scope): readonly Referrer[] {
  const keyOf = ({ document }: KubeObject, name: string | undefined): string =>
    `${name} ${beside && folderOf(document.file)}`;
  const index = scope.memo(`referrers by name${beside ? ' and folder' : ''}`, () => {
    const named = groupBy(referrers(scope), ({ object, name }) => keyOf(object, name));
    return new Map(
      [...named].map(([key, all]) => [
        key,
        { all, byNamespace: groupBy(all, ({ object }) => podNamespaceOf(object, scope)) },
      ]),
    );
  });
  const { all = [], byNamespace } = index.get(keyOf(target, target.name)) ?? {};
  const namespace = podNamespaceOf(target, scope);
  if (namespace === undefined) return all;
  return [namespace, undefined].flatMap((key) => byNamespace?.get(key) ?? []).sort((a, b) => a.rank - b.rank);
}

/** The objects in view that may mean this claim, template, PodGroup or Workload. */
export function referrersOf(target: KubeObject, scope: Scope): readonly KubeObject[] {
  return scope.memoFor(target, 'referrers', () => lookUp(target, false, scope.of(target)).map(({ object }) => object));
}

/** Whether one of them is in its folder. */
export function hasReferrerBeside(target: KubeObject, scope: Scope): boolean {
  return lookUp(target, true, scope.of(target)).length > 0;
}
