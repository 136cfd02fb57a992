import { itemAt, once } from '../../base/collections';
import type { KubeObject } from '../../manifest/objects';
import { schedulingGatesOf } from '../../scheduler/workload';
import type { Scope } from '../../workspace/scope';
import type { InventoryInUse } from '../inventory/ownInventory';
import { type Unchecked, uncheckedIn, uncheckedOn } from '../unchecked';
import { Unknown } from '../unknown';
import { Layout } from './layout';
import { mayStartPods, type Member, membersAmong } from './members';
import { type NodeLoss, nodeLossOf } from './nodeLoss';
import { type PlanRelief, planReliefOf } from './relief';
import { type PlanRemedy, planRemedies } from './remedies';
import { siteFor } from './site';
import { Judgement, type PlanVerdict } from './verdict';
import { additionsOf, drainedNodes, scaledMembers, type WhatIf } from './whatIf';

/** Something that the plan does not apply, and whose it is if it is one workload's. */
export interface PlanUnchecked {
  readonly member?: Member;
  readonly unchecked: Unchecked;
}

/** Several workloads on one inventory. All but the verdict is worked out when it is first asked for. */
export class Plan {
  readonly layout = once(() => new Layout(this.judgement.staging, this.judgement.ending));
  readonly remedies = once((): readonly PlanRemedy[] => planRemedies(this.judgement, this.layout()));
  readonly relief = once((): PlanRelief | undefined => planReliefOf(this.judgement));
  private readonly losses = [false, true].map((triesAll) => once(() => nodeLossOf(this.judgement, triesAll)));

  /** `uncounted` may start pods too, but it is not known how many. */
  constructor(
    readonly judgement: Judgement,
    private readonly uncounted: readonly KubeObject[] = [],
  ) {}

  get inUse(): InventoryInUse {
    return this.judgement.staging.situation.inUse;
  }

  get doubtKind(): string | undefined {
    const doubt = this.judgement.doubt();
    return doubt instanceof Unknown ? doubt.doubt.kind : doubt?.kind;
  }

  /** Without `triesAll`, it is tried only where that is quick. */
  nodeLoss(triesAll: boolean): NodeLoss | undefined {
    return itemAt(this.losses, Number(triesAll))();
  }

  unchecked(): PlanUnchecked[] {
    const { demand, rows, partialGangs } = this.judgement.staging;
    const gaps = demand.simulation.filterings.flatMap((filtering, kind) =>
      filtering.gaps.filter(({ isOn }) => !isOn || demand.nodesOpenTo(kind).some(isOn)),
    );
    const spread = demand.simulation.kinds.some(
      ({ pod }) => pod?.isSpreadByDefault && pod.spreadConstraints.length === 0,
    )
      ? (demand.setting.profile?.requiredSpread ?? [])
      : [];
    const gangs = partialGangs.flatMap(({ name }) => name ?? []);
    const others = this.uncounted.map(({ kind, name = '' }) => `${kind}/${name}`);
    const shared: Unchecked[] = [
      ...uncheckedOn(this.inUse, gaps),
      ...(spread.length > 0 ? [{ what: 'default-spread', names: spread } as const] : []),
      ...(others.length > 0 ? [{ what: 'other-pods', names: others } as const] : []),
      ...(gangs.length > 0 ? [{ what: 'gang', names: gangs } as const] : []),
    ];
    const own = rows.flatMap(({ member, wanted }) => {
      const gates = schedulingGatesOf({ pods: member.pods, wanted });
      // A gang whose PodGroup is in view is placed as a whole.
      const isApplied = (one: Unchecked): boolean =>
        one.what === 'gang' &&
        one.names.every((name) => member.scope.find('scheduling.k8s.io', 'PodGroup', name, member.namespace));
      const all: Unchecked[] = [
        ...uncheckedIn(member.subject).filter((one) => !isApplied(one)),
        ...(gates.length > 0 ? [{ what: 'scheduling-gate', names: gates } as const] : []),
      ];
      return wanted > 0 ? all.map((unchecked) => ({ member, unchecked })) : [];
    });
    return [...shared.map((unchecked) => ({ unchecked })), ...own];
  }
}

/** Workloads for which no inventory can be used. */
export interface NoPlan {
  readonly members: readonly Member[];
  readonly inUse?: InventoryInUse;
  readonly doubt: Unknown;
}

/** A workload that starts on no cluster settles it without an inventory. */
export function planVerdictOf(plan: Plan | NoPlan): PlanVerdict {
  return plan instanceof Plan ? plan.judgement.verdict : plan.doubt.isHopeless ? 'does-not-fit' : 'unknown';
}

/**
 * `undefined` if no object starts pods, and no node is drained. `unread` are files in which a mistake may hide some.
 * Throws `BadWhatIf`.
 */
export function planOf(
  objects: readonly KubeObject[],
  scope: Scope,
  whatIf: WhatIf = {},
  unread: readonly string[] = [],
): Plan | NoPlan | undefined {
  const written = scaledMembers(membersAmong(objects, scope), whatIf);
  const site = siteFor(written, scope);
  if (site instanceof Unknown) {
    const doubts = written.flatMap(({ subject: { workload } }) => (workload instanceof Unknown ? workload : []));
    const own = doubts.find(({ isHopeless }) => isHopeless) ?? doubts[0];
    return written.length > 0 ? { members: written, doubt: own ?? site } : undefined;
  }
  const { inUse } = site;
  // A Pod that is written with its node, in a file of the inventory, is one of the pods that run.
  const members = site.members.filter(
    ({ kind, subject: { object } }) =>
      kind !== 'Pod' || !object.root.at('spec', 'nodeName').string || !inUse.files.includes(object.document.file),
  );
  if (members.length === 0 && !whatIf.drain?.length) return undefined;
  if (inUse.problem) return { members, inUse, doubt: new Unknown(inUse.problem) };
  const [drained, additions] = [drainedNodes(whatIf, inUse), additionsOf(whatIf, inUse, scope)];
  return new Plan(
    new Judgement({ inUse, scope, members, drained, additions, unread }),
    objects.filter((object) => mayStartPods(object, scope)),
  );
}

/** The plan of one file or one release, which is kept until something that it read changes. */
export function planOfFile(scope: Scope): Plan | NoPlan | undefined {
  const file = scope.fileAt(scope.file);
  return file && scope.memoFor(file, 'plan', () => planOf(file.objects, scope));
}
