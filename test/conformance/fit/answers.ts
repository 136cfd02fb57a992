import { type Claim, readClaim } from '../../../server/src/allocator/claim';
import type { Fit } from '../../../server/src/analysis/fit/answer';
import { fit, type FitOptions } from '../../../server/src/analysis/fit/fit';
import { applyEdits } from '../../../server/src/analysis/fit/valueEdits';
import { buildInventory } from '../../../server/src/devices/inventory';
import { parseQuantity } from '../../../server/src/kube/quantity';
import { DEFAULT_RELEASE } from '../../../server/src/kube/releases';
import { nodeNamed } from '../../../server/src/kube/selectors';
import { Unreadable } from '../../../server/src/kube/strictFields';
import type { ValueMap } from '../../../server/src/kube/value';
import { remedyText } from '../../../server/src/wording/remedies';
import type { Referee } from '../../referee/client';
import type { Scenario } from './scenario';

/** What Kubefit and the referee must agree on. */
export interface Answer {
  verdict: string;
  nodes?: string[];
  /** On the first of `nodes`: claim, request, device and the capacity it takes, in billionths. */
  devices?: string[];
  /** For each node; `many` if the total reaches the cap. */
  copies?: number[] | 'many';
}

function deviceText(claim: number, request: string, device: string, taken: [string, bigint | undefined][]): string {
  return [claim, request, device, ...taken.map(([key, nanos]) => `${key}=${nanos}`).sort()].join(' ');
}

function shortName({ driver, pool, device }: { driver: string; pool: string; device: string }): string {
  return `${driver.split('.')[0]}/${pool}/${device}`;
}

export async function refereeAnswer(referee: Referee, scenario: Scenario): Promise<Answer> {
  const { nodeNames, nodes: objects, hasLists, slices, classes, taintRules, allocated, claims } = scenario;
  const { nodes, copies } = await referee.allocate({
    ...{ slices, classes, taintRules, allocated, claims },
    nodes: objects.length > 0 ? objects : nodeNames,
    features: { listTypeAttributes: hasLists, ...scenario.features },
    maxCopies: scenario.maxCopies,
    timeoutMs: 60_000,
  });
  const verdicts = [...nodes.map(({ verdict }) => verdict)];
  if ([...verdicts, ...(copies?.endedBy ?? [])].includes('timeout')) return { verdict: 'timeout' };
  if (verdicts.includes('error')) return { verdict: 'error' };
  const fitting = nodes.filter(({ verdict }) => verdict === 'fits');
  if (!fitting[0]) return { verdict: 'does-not-fit' };
  return {
    verdict: 'fits',
    nodes: fitting.map(({ node }) => node),
    devices: fitting[0].devices.map((one) => {
      const taken = Object.entries(one.consumedCapacity ?? {});
      return deviceText(
        one.claim,
        one.request,
        shortName(one),
        taken.map(([key, text]) => [key, parseQuantity(text)?.nanos]),
      );
    }),
    copies: copies?.capped ? 'many' : copies?.perNode,
  };
}

function fitOf(
  {
    slices,
    classes,
    taintRules,
    allocated,
    nodes,
    claims,
    hasLists,
    release = DEFAULT_RELEASE,
    gatesOff = [],
  }: Scenario,
  options: FitOptions = {},
  onNode?: string,
): Fit {
  const gateIsOn = (gate: string): boolean => (gate === 'DRAListTypeAttributes' ? hasLists : !gatesOff.includes(gate));
  const objects = [...slices, ...classes, ...taintRules, ...allocated, ...nodes];
  const inventory = buildInventory(
    objects.map((value) => ({ value })),
    gateIsOn,
    release,
  );
  if (inventory.skipped[0]) throw new Error(`A generated object was skipped: ${inventory.skipped[0].reason}`);
  const uses = claims.map(({ spec = null, apiVersion }, origin) => {
    const claim = readClaim(spec, apiVersion as string, { name: `claim-${origin}`, origin }, gateIsOn);
    if (claim instanceof Unreadable) throw new Error(`A generated claim was not read: ${claim.reason}`);
    return { claim, sharing: 'own' as const };
  });
  // A claim that holds no device, but is allocated on one node, keeps the pod there.
  const allocation = { origin: undefined, name: 'pin', devices: [], nodeSelector: nodeNamed(onNode ?? '') };
  if (onNode) uses.push({ claim: { ...uses[0]!.claim, allocated: allocation }, sharing: 'own' });
  const pod = { name: 'pod', claims: uses, count: 1 };
  return fit({ pods: [pod], wanted: 1 }, inventory, { listsEveryClass: true, gateIsOn, ...options });
}

function indexOf(claim: Claim): number {
  return claim.origin as number;
}

export function answerOf(scenario: Scenario, options: FitOptions = {}): Answer {
  const result = fitOf(scenario, options);
  const { verdict } = result;
  if (verdict !== 'fits') return { verdict };
  // The allocator alone prefers no node, so its devices are recorded for the first by name.
  const nodes = result.nodes.toSorted();
  const { allocation } = nodes[0] === result.nodes[0] ? result : fitOf(scenario, options, nodes[0]);
  const { count } = result.copies();
  return {
    verdict,
    nodes,
    devices: allocation.map((one) =>
      deviceText(
        indexOf(one.claim),
        one.request,
        shortName(one),
        one.shares.map(({ key, taken }) => [key, taken.nanos]),
      ),
    ),
    copies:
      count === null || count >= scenario.maxCopies ? 'many' : result.picture().map(({ copies }) => copies ?? Infinity),
  };
}

/** The scenario after each suggested change, with the copies promised for it. */
export function suggested(scenario: Scenario): { scenario: Scenario; title: string; copies: number | null }[] {
  return fitOf(scenario)
    .suggest()
    .map(({ relaxations, edits, copies }) => {
      const edited = (claim: ValueMap, i: number): ValueMap => ({
        ...claim,
        spec: applyEdits(
          claim.spec ?? null,
          edits.filter((edit) => indexOf(edit.claim) === i),
        ),
      });
      return {
        scenario: { ...scenario, claims: scenario.claims.map(edited) },
        title: remedyText({ relaxations }),
        copies,
      };
    });
}

export function keepsPromise({ verdict, copies }: Answer, promised: number | null, { maxCopies }: Scenario): boolean {
  if (verdict !== 'fits' || !copies) return false;
  return copies === 'many'
    ? promised === null || promised >= maxCopies
    : copies.reduce((a, b) => a + b, 0) === promised;
}
