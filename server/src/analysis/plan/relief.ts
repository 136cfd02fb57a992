import { groupBy, itemAt } from '../../base/collections';
import { afterPreemption, autoscaledNodes, autoscalerRelief, type Relief } from '../relief';
import { isPassing, type Member } from './members';
import type { Judgement } from './verdict';
import { MOST_NEW_NODES } from './whatIf';

/** Why workloads that do not fit together may all run just the same. */
export type PlanRelief = Relief | { readonly kind: 'in-turn'; readonly jobs: readonly Member[] };

/** Each job has room beside the workloads that never end. */
function inTurn(judgement: Judgement): PlanRelief | undefined {
  const { situation, rows } = judgement.staging;
  const jobs = situation.members.filter(isPassing);
  const sizeOf = (job: Member): string => {
    const { entries = [], wanted } = rows.find(({ member }) => member === job) ?? {};
    return `${wanted} ${entries.map(({ kind, count }) => `${count}×${kind}`).join()}`;
  };
  const hasRoomFor = (job: Member): boolean => {
    const members = situation.members.filter((member) => member === job || !isPassing(member));
    const absent = [...(situation.absent ?? []), ...jobs.filter((other) => other !== job)];
    return judgement.with({ members, absent }).hasRoom;
  };
  return jobs.length > 1 && [...groupBy(jobs, sizeOf).values()].every((alike) => hasRoomFor(itemAt(alike, 0)))
    ? { kind: 'in-turn', jobs }
    : undefined;
}

function byPreemption(judgement: Judgement): Relief | undefined {
  const { demand, situation } = judgement.staging;
  const pods = situation.members.flatMap((member) => member.pods);
  const after = afterPreemption(pods, demand.setting.snapshot, situation.scope);
  const adjust = (snapshot: typeof demand.setting.snapshot): typeof snapshot =>
    afterPreemption(pods, snapshot, situation.scope)?.cleared ?? snapshot;
  return after && judgement.with({ adjust }).hasRoom ? after.relief : undefined;
}

/** It goes on adding nodes while pods are left, at most one for each. */
function byAutoscaler(judgement: Judgement): Relief | undefined {
  const { demand, situation, newNodes } = judgement.staging;
  const models = autoscaledNodes(demand.setting.snapshot).filter(({ name }) => !newNodes.has(name));
  const pending = demand.total - judgement.likely().bindings.length;
  const count = Math.min(pending, Math.floor(MOST_NEW_NODES / models.length));
  if (models.length === 0) return undefined;
  const grown = judgement.with({
    additions: [...situation.additions, ...models.map((like) => ({ model: like.name, like, count }))],
  });
  return grown.hasRoom ? autoscalerRelief(itemAt(models, 0)) : undefined;
}

export function planReliefOf(judgement: Judgement): PlanRelief | undefined {
  if (judgement.room().is !== 'short') return undefined;
  const { members } = judgement.staging.situation;
  if (members.some(({ scope, subject }) => scope.mayBePatchedByOverlay(subject.object))) return { kind: 'patched' };
  return inTurn(judgement) ?? byPreemption(judgement) ?? byAutoscaler(judgement);
}
