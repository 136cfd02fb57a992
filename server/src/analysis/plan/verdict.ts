import { itemAt, once } from '../../base/collections';
import { hasNodeAffinity } from '../../scheduler/filters/nodeAffinity';
import { type Arrangement, findArrangement } from '../../scheduler/plan/arrangement';
import { type Assurance, type Ending, findHang, findSafeOrder, likelyEnding } from '../../scheduler/plan/orders';
import { findShortage, type Shortage } from '../../scheduler/plan/shortage';
import { Unknown } from '../unknown';
import { type Row, type Situation, stage, type Staging } from './staging';

export type PlanVerdict = 'fits' | 'order-dependent' | 'does-not-fit' | 'unknown';

/** No cluster that Kubernetes supports has more. */
export const MOST_PODS = 150_000;

/** Whether there is room for all, if the choice of nodes were ours. */
export type Room =
  | { readonly is: 'enough' }
  /** Only if pods that run now are placed anew. */
  | { readonly is: 'after-restart'; readonly restarted: Judgement }
  | { readonly is: 'short'; readonly shortage?: Shortage; readonly staging: Staging }
  /** This workload starts on no cluster, or its selector fails on this one. */
  | { readonly is: 'blocked'; readonly row: Row }
  | { readonly is: 'in-doubt'; readonly doubt: PlanDoubt };

export type PlanDoubt =
  | { readonly kind: 'over-budget' | 'too-many-pods' | 'selector-may-fail' }
  | { readonly kind: 'workload' | 'count-unknown'; readonly row: Row }
  | { readonly kind: 'unread'; readonly file: string }
  | Unknown;

function neverStarts({ obstacle }: Row): boolean {
  if (obstacle instanceof Unknown) return obstacle.isHopeless;
  return obstacle?.kind === 'trouble' ? obstacle.isCertain : obstacle !== undefined;
}

/** With Node objects for only some nodes, a misfit that rests on labels may be for want of the others'. */
function unlabelledNode({ demand, situation, newNodes }: Staging): Unknown | undefined {
  const { simulation, workloads, nodes, setting } = demand;
  const node = nodes.find(({ object, name }) => !object && !newNodes.has(name));
  if (!node || !setting.snapshot.cluster.hasLabels || situation.inUse.isImported) return undefined;
  const readsLabels =
    workloads.some(({ topologyKey }) => topologyKey) ||
    simulation.kinds.some(({ pod }, kind) => pod && (hasNodeAffinity(pod) || demand.isCoupled(kind)));
  return readsLabels ? new Unknown({ kind: 'no-node-object', node: node.name }) : undefined;
}

/** One situation, and what becomes of its pods. Each part is worked out when it is first asked for. */
export class Judgement {
  readonly staging: Staging;
  /** In the order written. */
  readonly likely = once((): Ending => {
    const { demand } = this.staging;
    const order = [...demand.workloads.keys()];
    return demand.total > MOST_PODS ? { order, isAtOnce: false, bindings: [] } : likelyEnding(demand, order);
  });
  readonly room = once((): Room => this.findRoom());
  /** With enough room: a way in which a pod stays Pending all the same, or what was tried in vain to find one. */
  readonly search = once((): Ending | Assurance =>
    this.startsAsWritten ? findHang(this.staging.demand) : this.likely(),
  );
  readonly safeOrder = once(() => findSafeOrder(this.staging.demand));
  /** Why the verdict is `unknown`. */
  readonly doubt = once((): PlanDoubt | undefined => this.findDoubt());

  constructor(situation: Situation) {
    this.staging = stage(situation);
  }

  get verdict(): PlanVerdict {
    const { is } = this.room();
    if (is === 'short' || is === 'blocked') return 'does-not-fit';
    if (this.doubt()) return 'unknown';
    return is === 'enough' && 'orders' in this.search() ? 'fits' : 'order-dependent';
  }

  get hasRoom(): boolean {
    return this.room().is === 'enough';
  }

  /** The one that the verdict rests on. */
  get ending(): Ending {
    const search = this.verdict === 'order-dependent' && this.hasRoom ? this.search() : undefined;
    return search && 'order' in search ? search : this.likely();
  }

  /** The same situation with a change. */
  with(change: Partial<Situation>): Judgement {
    return new Judgement({ ...this.staging.situation, ...change });
  }

  private get startsAsWritten(): boolean {
    return this.likely().bindings.length === this.staging.demand.total;
  }

  /** A workload or a count that is not known. */
  doubtInInput(): PlanDoubt | undefined {
    const { rows, situation } = this.staging;
    const unseen = rows.find(({ obstacle }) => obstacle);
    if (unseen) return { kind: 'workload', row: unseen };
    const uncounted = rows.find(({ member }) => member.subject.caveats.some(({ kind }) => kind === 'count-unknown'));
    if (uncounted) return { kind: 'count-unknown', row: uncounted };
    const [file] = situation.unread ?? [];
    return file === undefined ? undefined : { kind: 'unread', file };
  }

  private findDoubt(): PlanDoubt | undefined {
    const [room, { demand }] = [this.room(), this.staging];
    if (room.is === 'short' || room.is === 'blocked') return undefined;
    const inInput = this.doubtInInput();
    if (inInput) return inInput;
    if (room.is === 'in-doubt') return room.doubt;
    const mayFit = room.is === 'enough' && 'orders' in this.search();
    const { trouble } = demand.course;
    if (trouble === 'error') return mayFit ? { kind: 'selector-may-fail' } : undefined;
    return trouble && { kind: 'over-budget' };
  }

  private failingRow(): Row | undefined {
    const { demand, rowOf } = this.staging;
    const { simulation, course } = demand;
    const entry = demand.entries.find(
      ({ kind, count }) =>
        count > 0 &&
        [...simulation.survey(kind, course.budget).values()].some(
          (outcome) =>
            outcome.verdict === 'error' &&
            !(outcome.abort.kind === 'selector-fails' && outcome.abort.failure.isUndecided),
        ),
    );
    return entry && itemAt(rowOf, entry.index);
  }

  private arrange(): Arrangement {
    const { demand } = this.staging;
    if (demand.total <= MOST_PODS) return this.startsAsWritten ? { exists: true } : findArrangement(demand);
    const shortage = findShortage(demand);
    return shortage ? { exists: false, shortage } : { exists: undefined };
  }

  private findRoom(): Room {
    const { staging } = this;
    const { rows, demand, situation } = staging;
    const row = rows.find(neverStarts) ?? this.failingRow();
    if (row) return { is: 'blocked', row };
    const arrangement = this.arrange();
    if (arrangement.exists) return { is: 'enough' };
    if (demand.total > MOST_PODS && arrangement.exists === undefined)
      return { is: 'in-doubt', doubt: { kind: 'too-many-pods' } };
    if (arrangement.exists === undefined)
      return this.safeOrder() ? { is: 'enough' } : { is: 'in-doubt', doubt: { kind: 'over-budget' } };
    const unlabelled = unlabelledNode(staging);
    if (unlabelled) return { is: 'in-doubt', doubt: unlabelled };
    // A workload that is not known may be the one that another needs beside it.
    const unseen = rows.find(({ obstacle }) => obstacle);
    if (unseen && !arrangement.shortage && demand.entries.some(({ kind }) => demand.isCoupled(kind)))
      return { is: 'in-doubt', doubt: { kind: 'workload', row: unseen } };
    const short: Room = { is: 'short', shortage: arrangement.shortage, staging };
    const mayMove = ({ settled, member }: Row): boolean => settled.length > 0 && member.kind !== 'DaemonSet';
    if (situation.restartsAll || !rows.some(mayMove)) return short;
    const restarted = this.with({ restartsAll: true });
    return restarted.hasRoom ? { is: 'after-restart', restarted } : restarted.room();
  }
}
