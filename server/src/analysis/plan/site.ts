import { groupBy, sum } from '../../base/collections';
import { pendingClaims } from '../../scheduler/simulation';
import { claimsIn, withoutGates, type Workload } from '../../scheduler/workload';
import type { Scope } from '../../workspace/scope';
import { noInventory, ownInventoryOf } from '../analyse';
import { beyondSample } from '../beyondSample';
import type { Fit } from '../fit/answer';
import { sampleInventory, sampleNamesFor } from '../inventory/inventories';
import { type InventoryInUse, ownInventory, ownNodes } from '../inventory/ownInventory';
import { needsOf } from '../needs';
import { asOnSample } from '../subject/pods';
import { classesFor, trial } from '../trial';
import { Unknown } from '../unknown';
import { asksForDevices, type Member } from './members';

/** The one inventory on which a plan is made, and its workloads as they are there. */
export interface Site {
  readonly inUse: InventoryInUse;
  readonly members: readonly Member[];
}

/** How many samples and workloads are tried to choose a sample, and how many files to find an inventory. */
const MOST_ASKED = 24;

export function allPodsOf(members: readonly Member[]): Workload {
  return { pods: members.flatMap(({ pods }) => pods), wanted: 1 };
}

const anyOwnInventory = (scope: Scope): InventoryInUse | undefined => ownNodes(scope, []) ?? ownInventory(scope, []);

/** One that is near enough to count for any of the files, or else the nearest to the first that has one. */
function ownSiteFor(members: readonly Member[]): InventoryInUse | undefined {
  const workload = allPodsOf(members);
  const hasDevices = members.some(({ pods }) => pods.some(asksForDevices));
  const scopes = [...groupBy(members, ({ scope }) => scope.file).values()].flatMap(([first]) => first?.scope ?? []);
  let far: InventoryInUse | undefined;
  for (const scope of scopes.slice(0, MOST_ASKED)) {
    const needs = needsOf(workload, classesFor(claimsIn(workload), scope), scope);
    const found = hasDevices ? ownInventoryOf(workload, needs, scope) : anyOwnInventory(scope);
    if (found?.isBinding) return found;
    far ??= found;
  }
  return far;
}

/** For one pod of each set that asks for devices. */
function answersFor({ pods, subject, scope }: Member, inUse: InventoryInUse): (Fit | Unknown)[] {
  return pods
    .filter(asksForDevices)
    .map((pod, set) => trial(subject.object, `pod ${set}`, withoutGates({ pods: [pod], wanted: 1 }), inUse, scope));
}

function hasRoomForOne(member: Member, inUse: InventoryInUse): boolean {
  return answersFor(member, inUse).every((answer) => !(answer instanceof Unknown) && answer.verdict === 'fits');
}

function doubtOnSample(members: readonly Member[], inUse: InventoryInUse): Unknown | undefined {
  return members.flatMap((member) =>
    answersFor(member, inUse).flatMap((answer) =>
      answer instanceof Unknown ? [] : (beyondSample(answer, inUse, member.scope) ?? []),
    ),
  )[0];
}

/** The first sample that takes one pod of each workload, or of as many as any does. */
function sampleSiteFor(written: readonly Member[], scope: Scope): Site | Unknown {
  const members = written.map((member) => ({
    ...member,
    pods: member.pods.map((pod) => asOnSample(pod, member.scope)),
  }));
  const workload = allPodsOf(members);
  const needs = needsOf(workload, classesFor(claimsIn(workload), scope), scope);
  if (pendingClaims(workload.pods).length === 0)
    return new Unknown({ kind: 'no-allocatable', resource: needs.resources[0] ?? 'cpu' });
  const asked = members.filter(({ pods }) => pods.some(asksForDevices)).slice(0, MOST_ASKED);
  let best: { inUse: InventoryInUse; served: number } | undefined;
  for (const name of sampleNamesFor(scope, needs).slice(0, MOST_ASKED)) {
    const inUse = sampleInventory(scope, name);
    const served = inUse.problem ? Infinity : sum(asked, (member) => Number(hasRoomForOne(member, inUse)));
    if (served > (best?.served ?? -1)) best = { inUse, served };
    if (served >= asked.length) break;
  }
  if (!best) return noInventory(needs);
  return doubtOnSample(asked, best.inUse) ?? { inUse: best.inUse, members };
}

export function siteFor(members: readonly Member[], scope: Scope): Site | Unknown {
  const own = members.length > 0 ? ownSiteFor(members) : anyOwnInventory(scope);
  return own ? { inUse: own, members } : sampleSiteFor(members, members[0]?.scope ?? scope);
}
