import { dialOf, type Member } from '../analysis/plan/members';
import { type NoPlan, Plan, planOf, planVerdictOf } from '../analysis/plan/plan';
import { membersInOrder, type PlanRemedy } from '../analysis/plan/remedy';
import type { PlanVerdict } from '../analysis/plan/verdict';
import { BadWhatIf, handleOf, type WhatIf } from '../analysis/plan/whatIf';
import type { InventoryInUse } from '../analysis/inventory/ownInventory';
import type { Unchecked } from '../analysis/unchecked';
import { listSamples } from '../devices/samples';
import type { FileContext } from '../features/provider';
import { SCHEDULER_CONFIG_GROUP } from '../kube/schedulerProfile';
import type { ValueMap } from '../kube/value';
import { type PlanDrawing, planDrawingOf } from '../wording/plan/drawing';
import { whatIfMistakeText } from '../wording/plan/mistakes';
import { quantityOn } from '../wording/plan/names';
import { planRemedyText } from '../wording/plan/remedies';
import {
  nodeLossText,
  type PlanParts,
  planPartsOf,
  planReason,
  type PlanStory,
  planUncheckedText,
  tellPlan,
} from '../wording/plan/story';
import { plainText, prose } from '../wording/story';

export type { WhatIf };

/** A what-if names something that the plan does not have. The message has `code` in backticks. */
export class WhatIfError extends Error {}

export interface PlannedWorkload {
  /** Absolute. Lines start at 1. */
  readonly file: string;
  readonly line: number;
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
  readonly wanted: number;
  /** With those that run. */
  readonly placed: number;
  readonly running: number;
  readonly evicted: boolean;
  /** How many of its pods each node has. */
  readonly nodes: Readonly<Record<string, number>>;
}

/** Workloads are named as `--scale` takes them. */
export interface RemedyResult {
  readonly kind: PlanRemedy['kind'];
  readonly description: string;
  /** `null` if any order will do. */
  readonly order: readonly string[] | null;
  readonly scale?: WhatIf['scale'];
  readonly addNodes?: WhatIf['addNodes'];
  readonly restart?: readonly string[];
  readonly affinity?: readonly { readonly workload: string; readonly term: ValueMap }[];
  readonly configuration?: ValueMap;
}

/** What `kubefit plan` says. */
export interface PlanResult {
  readonly verdict: PlanVerdict;
  readonly reason: string;
  readonly inventory: string | null;
  readonly inventorySource: InventoryInUse['source'] | null;
  readonly unchecked: readonly { readonly what: Unchecked['what']; readonly reason: string }[];
  /** The one that `placed` and `left` are for. `null` if the workloads were applied at once. */
  readonly order: readonly string[] | null;
  readonly workloads: readonly PlannedWorkload[];
  readonly left: readonly Readonly<Record<'resource' | 'free' | 'total' | 'mostOnOneNode', string>>[];
  readonly remedies: readonly RemedyResult[];
  /** The worst verdict with one node drained, and the nodes that give it. `null` if that was not tried. */
  readonly nodeLoss: {
    readonly verdict: PlanVerdict;
    readonly reason: string;
    readonly nodes: readonly string[];
  } | null;
}

/** What the plan view shows. */
export interface PlanReport extends PlanParts {
  readonly drawing?: PlanDrawing;
  /** `replicas` is absent for one that cannot be scaled. */
  readonly workloads: readonly (Omit<PlannedWorkload, 'nodes'> & {
    readonly handle: string;
    readonly replicas?: number;
  })[];
  /** Here a description has `code` in backticks. */
  readonly remedies: readonly (RemedyResult & { readonly isWhatIf: boolean })[];
  readonly mayTryNodeLoss: boolean;
  readonly samples: readonly string[];
}

const plain = (text: string): string => plainText(prose(text));

function configurationFor({ strategy, dropsDefaultSpread }: PlanRemedy & { kind: 'most-allocated' }): ValueMap {
  const scoringStrategy = { type: strategy.type, resources: strategy.resources.map((resource) => ({ ...resource })) };
  const pluginConfig: ValueMap[] = [{ name: 'NodeResourcesFit', args: { scoringStrategy } }];
  if (dropsDefaultSpread) pluginConfig.push({ name: 'PodTopologySpread', args: { defaultingType: 'List' } });
  return {
    apiVersion: `${SCHEDULER_CONFIG_GROUP}/v1`,
    kind: 'KubeSchedulerConfiguration',
    profiles: [{ schedulerName: 'default-scheduler', pluginConfig }],
  };
}

/** The plan for the workloads of some files, as the front ends ask for it. */
export class Planning {
  private readonly members: readonly Member[];

  private constructor(readonly plan: Plan | NoPlan) {
    this.members = plan instanceof Plan ? plan.judgement.staging.rows.map(({ member }) => member) : plan.members;
  }

  /** `undefined` if nothing in the files starts a pod. Throws `WhatIfError`. */
  static of(
    contexts: readonly FileContext[],
    whatIf: WhatIf = {},
    unread: readonly string[] = [],
  ): Planning | undefined {
    const objects = contexts.flatMap(({ file }) => (file.imported ? [] : file.objects));
    try {
      const plan = contexts[0] && planOf(objects, contexts[0].scope, whatIf, unread);
      return plan && new Planning(plan);
    } catch (error) {
      throw error instanceof BadWhatIf ? new WhatIfError(whatIfMistakeText(error.mistake)) : error;
    }
  }

  static nothing(reason: string): PlanResult {
    const lists = { unchecked: [], order: null, workloads: [], left: [], remedies: [], nodeLoss: null };
    return { verdict: 'unknown', reason, inventory: null, inventorySource: null, ...lists };
  }

  skipsNodeLoss(triesEachNode: boolean): boolean {
    return this.plan instanceof Plan && this.plan.nodeLoss(triesEachNode)?.verdict === 'untried';
  }

  /** With `triesEachNode`, the loss of a node is tried however long that takes. */
  story(triesEachNode = false): PlanStory {
    return tellPlan(this.plan, this.plan instanceof Plan ? this.plan.nodeLoss(triesEachNode) : undefined);
  }

  result(triesEachNode = false): PlanResult {
    const plan = this.plan instanceof Plan ? this.plan : undefined;
    const { inUse } = this.plan;
    const [layout, loss] = [plan?.layout(), plan?.nodeLoss(triesEachNode)];
    const order = layout && !layout.ending.isAtOnce ? membersInOrder(layout.staging, layout.ending.order) : undefined;
    return {
      verdict: planVerdictOf(this.plan),
      reason: plain(planReason(this.plan)),
      inventory: inUse ? (inUse.source === 'sample' ? `sample:${inUse.name}` : inUse.name) : null,
      inventorySource: inUse?.source ?? null,
      unchecked: (plan?.unchecked() ?? []).map((one) => ({
        what: one.unchecked.what,
        reason: plain(planUncheckedText(one)),
      })),
      order: order ? this.handlesOf(order) : null,
      workloads: this.workloads(),
      left: (layout?.leftovers() ?? []).map(({ meter, free, total, most }) => ({
        resource: meter.resource,
        free: quantityOn(meter, free),
        total: quantityOn(meter, total),
        mostOnOneNode: quantityOn(meter, most),
      })),
      remedies: (plan?.remedies() ?? []).map((remedy) => this.remedyOf(remedy)),
      nodeLoss:
        !loss || loss.verdict === 'untried'
          ? null
          : {
              verdict: loss.verdict,
              reason: plain(nodeLossText(loss)),
              nodes: loss.verdict === 'fits' ? [] : loss.nodes,
            },
    };
  }

  /** `focus` names a node to draw in full. */
  report(triesEachNode: boolean, focus?: string): PlanReport {
    const plan = this.plan instanceof Plan ? this.plan : undefined;
    const scope = this.members[0]?.scope;
    return {
      ...planPartsOf(this.plan, plan?.nodeLoss(triesEachNode)),
      drawing: plan && planDrawingOf(plan.layout(), focus),
      workloads: this.workloads().map(({ nodes: _, ...workload }, i) => {
        const member = this.members[i] as Member;
        return { ...workload, handle: handleOf(member, this.members), replicas: dialOf(member)?.count };
      }),
      remedies: (plan?.remedies() ?? []).map((remedy) => ({
        ...this.remedyOf(remedy),
        description: `${planRemedyText(remedy)}.`,
        isWhatIf: remedy.kind === 'scale' || remedy.kind === 'add-nodes',
      })),
      mayTryNodeLoss: this.skipsNodeLoss(triesEachNode),
      samples: scope ? listSamples(scope.readBundled).map(({ name }) => name) : [],
    };
  }

  private handlesOf(members: readonly Member[]): string[] {
    return members.map((member) => handleOf(member, this.members));
  }

  private workloads(): PlannedWorkload[] {
    const plan = this.plan instanceof Plan ? this.plan : undefined;
    const nodesOf = new Map<Member, [string, number][]>(this.members.map((member) => [member, []]));
    for (const [node, shares] of plan?.layout().shares() ?? [])
      for (const { row, pods } of shares) nodesOf.get(row.member)?.push([node, pods.length]);
    return this.members.map((member, i) => {
      const { subject, scope, kind, namespace, name, isEvicted = false } = member;
      const row = plan?.judgement.staging.rows[i];
      const { document } = subject.object;
      return {
        file: document.file,
        line: (scope.fileAt(document.file)?.lineOf(subject.object) ?? 0) + 1,
        kind,
        namespace: namespace ?? null,
        name,
        wanted: row?.wanted ?? subject.wanted,
        placed: (row && plan.layout().placed(row)) ?? 0,
        running: row?.settled.length ?? 0,
        evicted: isEvicted,
        nodes: Object.fromEntries(nodesOf.get(member)?.sort() ?? []),
      };
    });
  }

  private remedyOf(remedy: PlanRemedy): RemedyResult {
    const workload = (member: Member): string => handleOf(member, this.members);
    const told = {
      kind: remedy.kind,
      description: `${plain(planRemedyText(remedy))}.`,
      order: remedy.order ? this.handlesOf(remedy.order) : null,
    };
    switch (remedy.kind) {
      case 'order':
        return told;
      case 'restart':
        return { ...told, restart: this.handlesOf(remedy.members) };
      case 'affinity':
        return { ...told, affinity: remedy.terms.map(({ member, term }) => ({ workload: workload(member), term })) };
      case 'most-allocated':
        return { ...told, configuration: configurationFor(remedy) };
      case 'scale':
        return { ...told, scale: remedy.counts.map(({ member, count }) => ({ workload: workload(member), count })) };
      case 'add-nodes':
        return { ...told, addNodes: [{ like: remedy.like, count: remedy.count }] };
    }
  }
}
