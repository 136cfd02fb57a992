import { tokensOf } from '../../allocator/constraints';
import type { Pick } from '../../allocator/problem';
import { groupBy, itemAt } from '../../base/collections';
import { isTolerated, keepsAway } from '../../kube/taints';
import { type Attempt, firstNode } from '../../scheduler/attempt';
import { isIgnored } from '../../scheduler/filters/nodeResourcesFit';
import type { NodeInfo } from '../../scheduler/cluster';
import type { Simulation } from '../../scheduler/simulation';
import type { Note } from './answer';

/** The scheduler stops at its first solution, so it may never come to a device on which a selector fails. */
function dodgedFailure(simulation: Simulation, { surveys }: Attempt): Note[] {
  for (const [kind, survey] of surveys.entries()) {
    for (const group of survey.keys()) {
      for (const { option, candidates } of simulation.problemOf(kind, group).flat()) {
        const { failure, position = 0 } = candidates.find((candidate) => candidate.failure) ?? {};
        if (!failure) continue;
        const { device } = itemAt(simulation.grouper.unitsOf(firstNode(simulation, kind, group)), position);
        return [{ kind: 'depends-on-device-order', option, failure, device }];
      }
    }
  }
  return [];
}

/** What would keep the pods of a claim, or does not keep these, from the nodes on which it fits. */
function taintNotes({ kinds }: Simulation, nodes: readonly NodeInfo[]): Note[] {
  const objects = nodes.flatMap(({ object }) => object ?? []);
  if (!kinds[0]?.pod) {
    const cordoned = objects.filter(({ isUnschedulable }) => isUnschedulable).length;
    const tainted = objects.filter(({ isUnschedulable, taints }) => !isUnschedulable && taints.some(keepsAway)).length;
    return cordoned + tainted > 0 ? [{ kind: 'guarded-nodes', tainted, cordoned }] : [];
  }
  return kinds.flatMap(({ pod }): Note[] => {
    const { tolerations = [], assumedTolerations: assumed = [] } = pod ?? {};
    const written = tolerations.filter((toleration) => !assumed.includes(toleration));
    const needed = assumed.filter((toleration) =>
      objects.some(({ taints }) =>
        taints.some((taint) => isTolerated(taint, [toleration]) && !isTolerated(taint, written)),
      ),
    );
    return needed.map(({ key }) => ({ kind: 'assumed-toleration', key }));
  });
}

function inventoryNotes(simulation: Simulation, { verdict, surveys }: Attempt): Note[] {
  const { hasLabels, poolProblems, clashingPools, hasLabelReach, inventory } = simulation.setting.snapshot.cluster;
  const notes: Note[] = [];
  if (!hasLabels && hasLabelReach) notes.push({ kind: 'slice-selectors-not-applied' });
  const [pool, ...others] = verdict === 'does-not-fit' ? poolProblems : [];
  if (pool) notes.push({ kind: 'broken-pool', pool, others: others.length });
  const sweeping = inventory.taintRules.find(({ selector, taint }) => !selector && keepsAway(taint));
  if (sweeping && verdict === 'does-not-fit') notes.push({ kind: 'rule-without-selector', name: sweeping.name });
  const [clash] = clashingPools;
  if (clash !== undefined) notes.push({ kind: 'clashing-pools', name: clash });
  if (verdict === 'fits' && surveys.some((survey) => [...survey.values()].some((one) => one.verdict === 'unknown')))
    notes.push({ kind: 'undecided-nodes' });
  return notes;
}

/** `nodes` are those on which one pod fits. */
function ignoredResources({ kinds }: Simulation, node: NodeInfo | undefined): Note[] {
  return kinds
    .flatMap(({ pod }) => (pod && node ? [...pod.requests.keys()].filter((key) => isIgnored(pod, key, node)) : []))
    .map((key) => ({ kind: 'starts-without', key }));
}

export function generalNotes(simulation: Simulation, attempt: Attempt, nodes: readonly NodeInfo[]): Note[] {
  const allocated = new Set(
    simulation.kinds.flatMap(({ claims }) => claims.filter((use) => use.claim.allocated)).map((use) => use.claim.name),
  );
  return [
    ...(attempt.verdict === 'fits' ? dodgedFailure(simulation, attempt) : []),
    ...(attempt.verdict === 'fits' && attempt.placed?.isArranged ? [{ kind: 'depends-on-placement' } as const] : []),
    ...taintNotes(simulation, nodes),
    ...ignoredResources(simulation, nodes[0]),
    ...[...allocated].map((name): Note => ({ kind: 'already-allocated', name })),
    ...inventoryNotes(simulation, attempt),
  ];
}

function wasteNotes(picks: readonly Pick[]): Note[] {
  return [...groupBy(picks, ({ choice }) => choice.option).values()].flatMap((same) => {
    const { choice, candidate } = itemAt(same, 0);
    const { option } = choice;
    const whole = candidate.charges.filter(
      ({ consumable, amount }) =>
        amount > 0n && amount === consumable.total.nanos && !option.capacity.has(consumable.name),
    );
    if (whole.length === 0 || option.adminAccess || !candidate.unit.device.allowMultipleAllocations) return [];
    return [{ kind: 'takes-whole-device', option, capacities: whole.map(({ consumable }) => consumable) }];
  });
}

function repeatNotes(picks: readonly Pick[]): Note[] {
  const uses = picks.flatMap((pick) => pick.choice.rules.map((rule) => ({ rule, ...pick })));
  return [...groupBy(uses, ({ rule }) => rule)].flatMap(([{ constraint }, covered]) => {
    const values = covered.flatMap(({ candidate }) => [...new Set(tokensOf(candidate.unit, constraint.attribute))]);
    if (constraint.kind === 'match' || new Set(values).size === values.length) return [];
    return [{ kind: 'repeats-distinct-value', attribute: constraint.attribute }];
  });
}

function listNotes(picks: readonly Pick[]): Note[] {
  for (const { choice, candidate } of picks) {
    const rule = choice.rules.find(
      ({ constraint }) => candidate.unit.device.attributes.get(constraint.attribute)?.isList,
    );
    if (rule && !candidate.unit.behaviour.comparesLists)
      return [{ kind: 'compares-lists', attribute: rule.constraint.attribute }];
  }
  return [];
}

export function allocationNotes(simulation: Simulation, node: NodeInfo, picks: readonly Pick[]): Note[] {
  const units = simulation.grouper.unitsOf(node);
  const conditions = picks.flatMap(({ candidate }) => itemAt(units, candidate.position).device.bindingConditions);
  const waits: Note[] =
    conditions.length > 0 ? [{ kind: 'waits-for-binding', conditions: [...new Set(conditions)] }] : [];
  return [...repeatNotes(picks), ...listNotes(picks), ...wasteNotes(picks), ...waits];
}
