import type { Field } from '../../kube/field';
import { POD_TYPES, podsOf, type PodSource } from '../../kube/podSpecs';
import type { Fix } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import { podGroupVersion } from '../../rules/migrations/gangObjects';
import { listedKeys, Rewrite } from '../../rules/migrations/rewrite';
import { findNamed } from '../../workspace/references';
import type { Cursor } from '../provider';
import { needsPodGroups, offer } from './offer';

/** How the pods of another scheduler's group name it. */
interface Dialect {
  readonly section: 'labels' | 'annotations';
  readonly keys: readonly string[];
  readonly scheduler: string;
}

const PLUGINS = { section: 'labels', scheduler: 'scheduler-plugins-scheduler' } as const;
const DIALECTS = new Map<string, Dialect>([
  [
    'scheduling.volcano.sh',
    {
      section: 'annotations',
      keys: ['scheduling.k8s.io/group-name', 'scheduling.volcano.sh/group-name'],
      scheduler: 'volcano',
    },
  ],
  ['scheduling.x-k8s.io', { ...PLUGINS, keys: ['scheduling.x-k8s.io/pod-group'] }],
  ['scheduling.sigs.k8s.io', { ...PLUGINS, keys: ['pod-group.scheduling.sigs.k8s.io'] }],
]);

export function nativePodGroup({ object, scope }: Cursor): Fix[] {
  const dialect = object?.kind === 'PodGroup' ? DIALECTS.get(object.group) : undefined;
  const name = object?.name;
  if (!object || !dialect || name === undefined || !scope.isWhole(object)) return [];
  const apiVersion = podGroupVersion(scope.target);
  if (!apiVersion) return [];
  const rewrite = needsPodGroups(convertGroup(object.root, apiVersion), scope);
  const elsewhere = POD_TYPES.flatMap(({ group, kind }) => scope.all(group, kind)).flatMap((owner) =>
    podsOf(owner).flatMap((pod) => {
      const marks = dialect.keys
        .map((key) => pod.metadata.at(dialect.section, key))
        .filter(({ string }) => string === name);
      if (marks.length === 0 || findNamed(owner, object.group, 'PodGroup', name, scope) !== object) return [];
      if (pod.spec.get('schedulerName').string === dialect.scheduler)
        rewrite.lose('its pods go to the default scheduler');
      return [{ document: owner.document, edits: join(owner, pod, marks, name, dialect).edits }];
    }),
  );
  if (elsewhere.length === 0) rewrite.lose('no pod in view names it: give its pods a `schedulingGroup`');
  return offer(rewrite, 'Convert to a native PodGroup', elsewhere);
}

function convertGroup(root: Field, apiVersion: string): Rewrite {
  const spec = root.get('spec');
  const [size, policy] = [spec.get('minMember'), spec.get('schedulingPolicy')];
  const rewrite = new Rewrite().set(root.get('apiVersion'), apiVersion).remove(root.get('status'));
  if (size.value) rewrite.move(size, policy.at('gang', 'minCount'));
  else rewrite.set(policy.get('basic'), {}).remove(size);
  const lost = spec.children().filter(({ key }) => key !== 'minMember' && key !== 'priorityClassName');
  for (const field of lost) rewrite.remove(field);
  return lost.length > 0 ? rewrite.lose(`drops ${listedKeys(lost)}`) : rewrite;
}

function join(
  owner: KubeObject,
  { spec }: PodSource,
  marks: readonly Field[],
  name: string,
  dialect: Dialect,
): Rewrite {
  const rewrite = new Rewrite().set(spec.at('schedulingGroup', 'podGroupName'), name);
  if (spec.get('schedulerName').string === dialect.scheduler) rewrite.remove(spec.get('schedulerName'));
  // A controller finds its pods by its selector, which cannot change.
  const selector = owner.root.at('spec', 'selector');
  const selected = [...selector.children(), ...selector.get('matchLabels').children()].map(({ key }) => key);
  selected.push(...selector.select('matchExpressions', '*', 'key').map(({ string }) => string));
  const unneeded = marks.filter(({ key }) => dialect.section === 'annotations' || !selected.includes(key));
  for (const mark of unneeded) rewrite.remove(mark);
  const section = marks[0]?.parent;
  if (section?.entries().length === unneeded.length) rewrite.remove(section).tidyAfter(section);
  return rewrite;
}
