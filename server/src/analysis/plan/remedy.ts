import { itemAt } from '../../base/collections';
import type { ScoringStrategy } from '../../kube/schedulerProfile';
import type { ValueMap } from '../../kube/value';
import type { Order } from '../../scheduler/plan/orders';
import type { Member } from './members';
import type { Staging } from './staging';
import type { Judgement } from './verdict';

export type Change =
  | { readonly kind: 'order' }
  /** Their pods are deleted first. */
  | { readonly kind: 'restart'; readonly members: readonly Member[] }
  /** Each gets its term among the preferred ones of its pod affinity. */
  | { readonly kind: 'affinity'; readonly terms: readonly { readonly member: Member; readonly term: ValueMap }[] }
  | { readonly kind: 'most-allocated'; readonly strategy: ScoringStrategy; readonly dropsDefaultSpread: boolean }
  | { readonly kind: 'scale'; readonly counts: readonly { readonly member: Member; readonly count: number }[] }
  | { readonly kind: 'add-nodes'; readonly like: string; readonly count: number };

/** With an `order`, every pod starts if the workloads are applied in that order. Without one, in any. */
export type PlanRemedy = Change & { readonly order?: readonly Member[] };

/** The members of a gang are applied together. */
export function membersInOrder({ demand, rowOf }: Staging, order: Order): Member[] {
  const entries = order.flatMap((workload) => itemAt(demand.entriesOf, workload));
  return [...new Set(entries.map(({ index }) => itemAt(rowOf, index).member))];
}

export function safeOrderOf(judgement: Judgement): Member[] | undefined {
  const order = judgement.hasRoom ? judgement.safeOrder() : undefined;
  return order && !judgement.staging.demand.course.trouble ? membersInOrder(judgement.staging, order) : undefined;
}
