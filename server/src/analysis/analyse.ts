import { onlyRequest, type Request } from '../allocator/claim';
import { cached } from '../base/collections';
import type { ManifestFile } from '../manifest/file';
import type { KubeObject } from '../manifest/objects';
import type { Verdict } from '../scheduler/attempt';
import { claimsIn, claimWorkload, schedulingGatesOf, withoutGates, type Workload } from '../scheduler/workload';
import type { Scope } from '../workspace/scope';
import type { Fit } from './fit/answer';
import { refit } from './fit/fit';
import { type Needs, ownInventoryFor, sampleNamesFor } from './inventory/inventories';
import { type InventoryInUse, mayHaveBindingInventory, ownInventory, ownNodes } from './inventory/ownInventory';
import { needsOf } from './needs';
import { type Relief, reliefOf } from './relief';
import { type Stall, stallOf } from './running/rollout';
import { type OwnVerdict, type Running, verdictOn } from './running/verdict';
import { chooseSample } from './sampleChoice';
import { withEarlierPods } from './splitTemplate';
import { asOnSample } from './subject/pods';
import { type Subject, writtenPodsOf } from './subject/subject';
import { namedPodSubject, subjectsOf } from './subject/subjects';
import { classesFor, classInDoubt, trial } from './trial';
import { Unknown } from './unknown';

/** An object's verdict, and what it rests on. */
export interface FitAnalysis {
  readonly subject: Subject;
  readonly answer: Fit | Unknown;
  readonly inventory?: InventoryInUse;
  /** The other samples with the right drivers: those on which it did not fit, and those that were not needed. */
  readonly triedSamples: readonly string[];
  readonly untriedSamples: readonly string[];
  /** For a misfit on slices from another folder, which may be of an unrelated cluster: a sample on which it fits. */
  readonly fittingSample?: string;
  readonly running?: Running;
  /** These two are worked out only on an inventory that is near enough to count. */
  readonly stall?: Stall;
  /** For a misfit or a stall. */
  readonly relief?: Relief;
}

export function neverStarts({ answer }: FitAnalysis): boolean {
  return answer instanceof Unknown && answer.isHopeless;
}

/** The scheduler would find devices, and their driver would not prepare them. */
export function isRefusedByDriver({ answer }: FitAnalysis): boolean {
  return !(answer instanceof Unknown) && answer.trouble?.kind === 'driver-refuses';
}

export function verdictOf(analysis: FitAnalysis): Verdict {
  const { answer } = analysis;
  if (neverStarts(analysis) || isRefusedByDriver(analysis)) return 'does-not-fit';
  return answer instanceof Unknown ? 'unknown' : answer.verdict;
}

const ungated = new WeakMap<FitAnalysis, FitAnalysis>();

/** A scheduling gate is there to be lifted, so what counts is the verdict after that. */
export function pastGates(analysis: FitAnalysis): FitAnalysis {
  const { answer } = analysis;
  if (answer instanceof Unknown || schedulingGatesOf(answer.workload).length === 0) return analysis;
  return cached(ungated, analysis, () => ({ ...analysis, answer: refit(answer, withoutGates(answer.workload)) }));
}

/** A misfit or an error on an inventory that is near enough to count. It has a finding. */
export function isMisfit(analysis: FitAnalysis): boolean {
  if (neverStarts(analysis)) return true;
  return analysis.inventory?.isBinding === true && ['does-not-fit', 'error'].includes(verdictOf(pastGates(analysis)));
}

/** One that nothing in the cluster would cure. Its finding is a warning. */
export function isFailure(analysis: FitAnalysis): boolean {
  return isMisfit(analysis) && !analysis.relief;
}

function alone(subject: Subject, answer: Fit | Unknown, inventory?: InventoryInUse): FitAnalysis {
  const nodes = answer instanceof Unknown ? undefined : answer.daemonNodes;
  const caveats = subject.caveats.filter(({ kind }) => kind !== 'one-per-node');
  // How many pods a DaemonSet wants is known only now.
  const counted = nodes === undefined ? subject : { ...subject, wanted: nodes, caveats };
  return { subject: counted, answer, inventory, triedSamples: [], untriedSamples: [] };
}

/** With Node objects for only some nodes, a misfit that rests on labels may be for want of the others'. */
function unlabelledNode(subject: Subject, workload: Workload, own: InventoryInUse, scope: Scope): Unknown | undefined {
  const { nodes, slices } = own.inventory;
  if (subject.role === 'claim' || nodes.length === 0 || own.isImported) return undefined;
  const known = new Set(nodes.map(({ name }) => name));
  const [name] = slices.flatMap(({ reach }) => (reach?.kind === 'node' && !known.has(reach.name) ? [reach.name] : []));
  if (name === undefined) return undefined;
  const unbound = { nodeSelector: new Map(), nodeAffinity: undefined, affinityTerms: [], spreadConstraints: [] };
  const pods = writtenPodsOf(workload).map((written) => ({ ...written, pod: { ...written.pod, ...unbound } }));
  const anywhere = { ...workload, pods, topologyKey: undefined };
  const answer = trial(subject.object, 'any node', anywhere, own, scope);
  return answer instanceof Unknown || answer.verdict !== 'fits'
    ? undefined
    : new Unknown({ kind: 'no-node-object', node: name });
}

function ownVerdict(subject: Subject, workload: Workload, own: InventoryInUse, scope: Scope): OwnVerdict {
  if (own.problem) return { answer: new Unknown(own.problem) };
  if (own.inventory.slices.length === 0 && !own.isImported && claimsIn(workload).some(({ isImplicit }) => !isImplicit))
    return { answer: new Unknown({ kind: 'no-slices', inventory: own.name }) };
  const verdict = verdictOn(own, subject, workload, scope);
  if (verdict.answer instanceof Unknown || verdict.answer.verdict === 'fits') return verdict;
  const doubt = unlabelledNode(subject, workload, own, scope);
  return doubt ? { answer: doubt } : verdict;
}

function onOwn(subject: Subject, workload: Workload, own: InventoryInUse, scope: Scope): FitAnalysis {
  const { answer, running } = ownVerdict(subject, workload, own, scope);
  const analysis = { ...alone(subject, answer, own), running };
  const joint = verdictOf(analysis) === 'fits' ? withEarlierPods(subject, scope) : undefined;
  const together = joint && onOwn(joint, joint.workload, own, scope);
  return together && verdictOf(together) === 'does-not-fit' ? together : analysis;
}

function onBinding(written: Subject, workload: Workload, own: InventoryInUse, scope: Scope): FitAnalysis {
  const analysis = onOwn(written, workload, own, scope);
  const { subject, answer, running } = pastGates(analysis);
  if (answer instanceof Unknown) return analysis;
  const stall = stallOf(subject, answer, running, scope);
  const isUp = !stall && answer.verdict === 'does-not-fit' && running?.isCurrent && running.count >= subject.wanted;
  return { ...analysis, stall, relief: isUp ? { kind: 'running' } : reliefOf(subject, stall?.next ?? answer, scope) };
}

export function noInventory({ driverSets, isVague }: Needs): Unknown {
  return new Unknown({ kind: 'no-inventory', drivers: driverSets[0] ?? [], isVague });
}

function onSamples(written: Subject, asked: Workload, scope: Scope): FitAnalysis {
  const workload =
    written.role === 'claim' ? asked : { ...asked, pods: writtenPodsOf(asked).map((pod) => asOnSample(pod, scope)) };
  const subject = { ...written, workload };
  const needs = needsOf(workload, classesFor(claimsIn(workload), scope), scope);
  const [resource] = claimsIn(workload).length === 0 ? needs.resources : [];
  if (resource !== undefined) return alone(subject, new Unknown({ kind: 'no-allocatable', resource }));
  const names = sampleNamesFor(scope, needs);
  const chosen = chooseSample(subject.object, workload, names, scope);
  if (!chosen) return alone(subject, noInventory(needs));
  const at = names.indexOf(chosen.inventory.name);
  const [before, after] = [names.slice(0, at), names.slice(at + 1)];
  const { answer } = chosen;
  return answer instanceof Unknown || answer.verdict === 'fits'
    ? { subject, ...chosen, triedSamples: before, untriedSamples: after }
    : { subject, ...chosen, triedSamples: [...before, ...after], untriedSamples: [] };
}

function onFarInventory(
  subject: Subject,
  workload: Workload,
  far: InventoryInUse,
  needs: Needs,
  scope: Scope,
): FitAnalysis {
  const analysis = onOwn(subject, workload, far, scope);
  if (['fits', 'unknown'].includes(verdictOf(analysis))) return analysis;
  const sample = onSamples(subject, workload, scope);
  return { ...analysis, fittingSample: verdictOf(sample) === 'fits' ? sample.inventory?.name : undefined };
}

/** Pods that only have limits are also served by Nodes alone, whatever class some other cluster has for them. */
export function ownInventoryOf(workload: Workload, needs: Needs, scope: Scope): InventoryInUse | undefined {
  const found = ownInventoryFor(scope, needs);
  if (found?.isBinding || claimsIn(workload).some(({ isImplicit }) => !isImplicit)) return found;
  const resources = writtenPodsOf(workload).flatMap((pod) => pod.resources);
  if (resources.length === 0) return found;
  // A cluster beside the pods is theirs even if it has none of the resource.
  const [offering, nearest] = [ownNodes(scope, resources), ownNodes(scope, [])];
  const isTheirs = nearest?.isBinding && nearest.inventory.nodes.some(({ allocatable }) => allocatable.size > 0);
  return offering?.isBinding ? offering : isTheirs ? nearest : (found ?? offering);
}

/** The analysis if it could be a warning; otherwise a way to get it, since most are never shown. */
function analyseOrDefer(subject: Subject, scope: Scope): FitAnalysis | (() => FitAnalysis) {
  const { workload } = subject;
  if (workload instanceof Unknown) return alone(subject, workload);
  const claims = claimsIn(workload);
  const classes = classesFor(claims, scope);
  const needs = needsOf(workload, classes, scope);
  const doubt = classInDoubt(classes, scope);
  // The class may be in the inventory beside its slices, or be proved missing by it.
  const own = doubt ? ownInventory(scope, needs.driverSets[0] ?? []) : ownInventoryOf(workload, needs, scope);
  if (own?.isBinding && (!doubt || own.isImported || own.source === 'configured'))
    return onBinding(subject, workload, own, scope);
  if (own && (!doubt || own.isImported)) return () => onFarInventory(subject, workload, own, needs, scope);
  return doubt ? alone(subject, doubt) : () => onSamples(subject, workload, scope);
}

const WORST_FIRST: readonly Verdict[] = ['error', 'does-not-fit', 'unknown', 'fits'];

function worstOf(analyses: readonly FitAnalysis[]): FitAnalysis {
  const rank = (analysis: FitAnalysis): number => WORST_FIRST.indexOf(verdictOf(analysis));
  return analyses.reduce((worst, other) => (rank(other) < rank(worst) ? other : worst));
}

function firstPass(object: KubeObject, scope: Scope): ReturnType<typeof analyseOrDefer> | undefined {
  return scope.memoFor(object, 'fit without samples', () => {
    const stages = subjectsOf(object, scope).map((subject) => analyseOrDefer(subject, scope));
    if (stages.length <= 1) return stages[0];
    const failure = [isFailure, isMisfit]
      .map((test) => stages.find((stage) => typeof stage === 'object' && test(stage)))
      .find(Boolean);
    return failure ?? (() => worstOf(stages.map((stage) => (typeof stage === 'function' ? stage() : stage))));
  });
}

/** `undefined` for an object that gets no verdict. */
export function analyse(object: KubeObject, scope: Scope): FitAnalysis | undefined {
  return scope.memoFor(object, 'fit', () => {
    const first = firstPass(object, scope);
    return typeof first === 'function' ? first() : first;
  });
}

export function analysePod(object: KubeObject, scope: Scope): FitAnalysis | undefined {
  const subject = namedPodSubject(object, scope);
  const first = subject && analyseOrDefer(subject, scope);
  return typeof first === 'function' ? first() : first;
}

/** The analysis on an inventory that is near enough to count, past any gates. No sample is loaded for this. */
export function bindingAnalysis(object: KubeObject, scope: Scope): FitAnalysis | undefined {
  const first = mayHaveBindingInventory(scope) ? firstPass(object, scope) : undefined;
  return typeof first === 'object' ? pastGates(first) : undefined;
}

/** One request of a claim on its own, on the inventory that was chosen for the whole claim. */
export function analyseRequest(whole: FitAnalysis, request: Request, scope: Scope): FitAnalysis {
  const { subject, answer, inventory } = whole;
  const [claim] = subject.workload instanceof Unknown ? [] : claimsIn(subject.workload);
  if (!claim || !inventory || answer instanceof Unknown || isRefusedByDriver(whole)) return whole;
  const part = `request ${request.name}`;
  const workload = scope.memoFor(subject.object, part, () => claimWorkload(onlyRequest(claim, request)));
  return alone({ ...subject, workload }, trial(subject.object, part, workload, inventory, scope), inventory);
}

/** An imported file describes the cluster, and asks nothing of it. */
export function objectsToFit(file: ManifestFile): KubeObject[] {
  return file.imported ? [] : file.objects;
}
