import { sum } from '../../base/collections';
import type { Field } from '../../kube/field';
import type { Wait } from '../../kube/owners/template';
import { podsOf, type PodSource } from '../../kube/podSpecs';
import { isDumped, type KubeObject } from '../../manifest/objects';
import { isFinal, isNearby } from '../../workspace/certainty';
import { type GroupMember, membersOf, podGroupOf, podsByGroupName } from '../../workspace/references';
import type { Scope } from '../../workspace/scope';
import type { Contribution, Shortage } from '../shortage';
import { autoscalerOf, scalersNaming } from './autoscalers';
import { scaledPod } from './headCount';

export function minCountOf(podGroup: KubeObject): Field {
  return podGroup.root.at('spec', 'schedulingPolicy', 'gang', 'minCount');
}

/** The waits of `pod` that last until the gang starts: for its pods, or for others that wait for them. */
function endlessWaits({ object, pod }: GroupMember, group: KubeObject, scope: Scope): Wait[] {
  if (!pod.waits?.length) return [];
  const pods = podsOf(object).filter(({ replicas }) => typeof replicas.count === 'number' && replicas.count > 0);
  const stuck = new Set(pods.filter((one) => podGroupOf(object, one, scope)?.target === group).map(({ role }) => role));
  if (pod.role !== undefined && pod.waits.some(({ ahead }) => ahead)) stuck.add(pod.role);
  const isEndless = ({ roles, isAny }: Wait): boolean => roles[isAny ? 'every' : 'some']((role) => stuck.has(role));
  for (let known = 0; known < stuck.size;) {
    known = stuck.size;
    for (const { role, waits } of pods) if (waits?.some(isEndless)) stuck.add(role);
  }
  return pod.waits.filter(isEndless);
}

/** With an autoscaler's maximum. `undefined` if there is no telling. */
function mostOf({ object, pod }: GroupMember, scope: Scope): Pick<PodSource['replicas'], 'count' | 'most'> {
  const isInDoubt = pod.replicas.scale && scalersNaming(object, scope).length > (autoscalerOf(object, scope) ? 1 : 0);
  const { count, most } = scaledPod(object, pod, scope).replicas;
  // Scaled to nothing, it is waiting to be scaled up.
  if (isInDoubt || (count === 0 && pod.builtIn && !most)) return { count: undefined };
  return { count: most ? most.count : count, most };
}

/** A suspended member counts as it will once it is resumed. */
function contributionOf(member: GroupMember, group: KubeObject, scope: Scope): Contribution | undefined {
  const { object, pod } = member;
  const isRepeatable =
    object.name === undefined || /^PodTemplate$|TrainingRuntime$/.test(object.kind) || isDumped(object);
  if (isRepeatable || pod.isPartial || !isFinal(object, scope)) return undefined;
  const { count, most } = mostOf(member, scope);
  if (typeof count !== 'number') return undefined;
  const waits = endlessWaits(member, group, scope);
  const ahead = { one: 1, 'one-per-replica': count / (pod.replicas.scale?.podsEach.count ?? 1) };
  const made = Math.min(count, ...waits.map((wait) => (wait.ahead && count > 0 ? ahead[wait.ahead] : 0)));
  const heldBy = made < count ? waits : [];
  const field = heldBy.length > 0 ? heldBy[0]?.field : pod.replicas.field;
  return { object, role: pod.role, count: made, field, heldBy, isAutoscaled: most !== undefined };
}

/** A templated name, a template's loop or a kind that we cannot read may add pods to the group. */
function mayHaveOtherMembers(group: KubeObject, members: readonly GroupMember[], scope: Scope): boolean {
  if (
    podsByGroupName(scope)
      .get(undefined)
      ?.some(({ object }) => isNearby(group, object))
  )
    return true;
  const files = new Set([group, ...members.map(({ object }) => object)].map(({ document }) => document.file));
  return [...files].some((file) =>
    scope.memo(`unread group members in ${file}`, () =>
      scope
        .fileAt(file)
        ?.documents.some(
          ({ text, objects }) =>
            /^[^#\n]*podGroupName/m.test(text) && objects.every((object) => podsOf(object).length === 0),
        ),
    ),
  );
}

function findShortage(group: KubeObject, scope: Scope): Shortage | undefined {
  const minCount = minCountOf(group).number ?? 0;
  if (minCount <= 1 || isDumped(group)) return undefined;
  const members = membersOf(group, scope);
  const contributions = members.flatMap((member) => contributionOf(member, group, scope) ?? []);
  if (contributions.length < members.length || !members.some(({ object }) => isNearby(group, object))) return undefined;
  const total = sum(contributions, ({ count }) => count);
  if (total === 0 || total >= minCount || mayHaveOtherMembers(group, members, scope)) return undefined;
  return { minCount, total, contributions };
}

/** `undefined` if the gang may form, or if that cannot be told. */
export function shortageOf(group: KubeObject, scope: Scope): Shortage | undefined {
  return scope.memoFor(group, 'shortage', () => findShortage(group, scope.of(group)));
}
