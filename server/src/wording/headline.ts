import { type FitAnalysis, isRefusedByDriver, neverStarts, pastGates } from '../analysis/analyse';
import type { Copies, Fit } from '../analysis/fit/answer';
import { NO_COPIES } from '../analysis/fit/copies';
import type { InventoryInUse } from '../analysis/inventory';
import type { Subject } from '../analysis/subject/subject';
import type { Running } from '../analysis/running/verdict';
import { isOfOverlay, type Unchecked, uncheckedOf } from '../analysis/unchecked';
import { Unknown } from '../analysis/unknown';
import { counted, figure } from '../base/words';
import { schedulingGatesOf } from '../scheduler/workload';
import { joinLines, type Line, someOf } from './story';
import { uncheckedLabel } from './unchecked';

export function inventoryLabel({ source, name }: InventoryInUse): Line {
  return source === 'sample' ? ['sample ', { code: name }] : [{ code: name }];
}

export function copiesText(
  { count, isLowerBound, isConsumerLimit }: Omit<Copies, 'domains' | 'notes'>,
  role: Subject['role'],
): string {
  const [one, many] = role === 'claim' ? ['copy', 'copies'] : ['pod', 'pods'];
  if (count === null) return `any number of ${many}`;
  if (isConsumerLimit) return `up to ${counted(count, one, many)} sharing a claim`;
  return `${isLowerBound ? 'at least ' : ''}${counted(count, one, many)} at once`;
}

function spareText({ count, most, isLowerBound }: Copies, taken: number): string | undefined {
  const spare = count === null ? Infinity : count - taken;
  const isLeast = isLowerBound || most !== undefined;
  if (spare <= 0) return isLeast ? undefined : 'no room for more';
  return `room for ${spare === Infinity ? 'any number' : `${isLeast ? 'at least ' : ''}${figure(spare)}`} more`;
}

function runningText({ object, wanted }: Subject, { count, isCurrent }: Running): string {
  if (!isCurrent) return `in place of the ${counted(count, 'pod')} that ${count === 1 ? 'runs' : 'run'} now`;
  if (object.kind === 'Pod' && wanted === 1) return 'running';
  return count > wanted ? `${figure(count)} running` : `${figure(count)} of ${figure(wanted)} running`;
}

function fitting({ subject, running }: FitAnalysis, fit: Fit, unchecked: readonly Unchecked[]): Line[] {
  const { role, wanted } = subject;
  if (role === 'claim' && fit.notes.some(({ kind }) => kind === 'already-allocated'))
    return [[{ strong: 'Allocated' }, ' already']];
  const word = unchecked.every(isOfOverlay) ? 'Fits' : 'Devices fit';
  const fits = { strong: unchecked.some(isOfOverlay) ? `${word} as written` : word };
  if (running?.isCurrent && role === 'claim')
    return [[{ strong: 'In use' }, ` by ${counted(running.count, 'pod')}`], ['no room for more']];
  if (running) {
    const spare = running.spare && spareText(running.spare(), 0);
    return [[fits, `${running.isCurrent ? ':' : ''} ${runningText(subject, running)}${spare ? `, ${spare}` : ''}`]];
  }
  const where =
    fit.nodeCount === 1 ? 'the only node' : `${figure(fit.nodes.length)} of ${counted(fit.nodeCount, 'node')}`;
  if (fit.daemonNodes !== undefined)
    return [[fits, wanted === 1 ? ' on its one node' : ` on all ${figure(wanted)} of its nodes`]];
  if (subject.object.kind === 'DaemonSet') return [[fits, ` on ${where}`]];
  const copies = fit.copies();
  if (wanted <= 1) return [[fits, ` on ${where}`], [copiesText(copies, role)]];
  const lead = [fits, `: ${wanted === 2 ? 'both' : `all ${figure(wanted)}`} pods`];
  const spare = spareText(copies, wanted);
  // Several kinds of pod are counted up to the number that is written, and no further.
  return spare && !(fit.isMixed && copies.count === wanted) ? [lead, [spare]] : [lead];
}

function misfitting({ subject, running, relief }: FitAnalysis, fit: Fit): Line {
  const { wanted, gangSize } = subject;
  if (running && relief?.kind === 'running')
    return [{ strong: 'Would not start again' }, `: ${runningText(subject, running)} now`];
  const spare = running?.spare?.();
  if (running && spare && spare.count !== null && !spare.most && running.count + spare.count < wanted) {
    const left = wanted - running.count - spare.count;
    const outcome = `${figure(left)} ${left === 1 ? 'stays' : 'stay'} Pending`;
    return [
      { strong: 'Does not fit' },
      `: ${runningText(subject, running)}, ${spareText(spare, 0) ?? ''}, so ${outcome}`,
    ];
  }
  const { count, most } = wanted > 1 && fit.nodes.length > 0 ? fit.copies() : NO_COPIES;
  const placed = most ?? count ?? 0;
  if (placed === 0 || placed >= wanted)
    return [
      { strong: 'Does not fit' },
      fit.nodeCount === 1 ? ' on the only node' : ` on any of ${counted(fit.nodeCount, 'node')}`,
    ];
  const left = wanted - placed;
  const [atMost, atLeast] = most ? ['at most ', 'at least '] : ['', ''];
  const outcome =
    placed < gangSize ? 'so none will start' : `so ${atLeast}${figure(left)} ${left === 1 ? 'stays' : 'stay'} Pending`;
  return [{ strong: 'Does not fit' }, `: room for ${atMost}${figure(placed)} of ${counted(wanted, 'pod')}, ${outcome}`];
}

const NEVER_STARTS: Partial<Record<Unknown['doubt']['kind'], string>> = {
  'node-name': 'nothing allocates its claim',
  'renamed-claim': 'its claim has another name',
};

function verdictParts(analysis: FitAnalysis): Line[] {
  const { subject, answer } = analysis;
  if (answer instanceof Unknown && neverStarts(analysis))
    return [[{ strong: 'Never starts' }, `: ${NEVER_STARTS[answer.doubt.kind] ?? 'the gang cannot form'}`]];
  if (!(answer instanceof Unknown) && answer.trouble?.kind === 'depends-on-ties')
    return [
      [
        { strong: 'May not fit' },
        `: as few as ${figure(answer.trouble.least)} of ${counted(subject.wanted, 'pod')} start`,
      ],
    ];
  if (answer instanceof Unknown || answer.verdict === 'unknown') return [[{ strong: 'Fit unknown' }]];
  if (isRefusedByDriver(analysis)) return [[{ strong: 'Does not start' }, ': the driver refuses the claim']];
  if (answer.verdict === 'error') return [[{ strong: 'Scheduling fails' }, ' with an error']];
  if (answer.verdict !== 'fits') return [misfitting(analysis, answer)];
  const unchecked = uncheckedOf(analysis);
  return [
    ...fitting(analysis, answer, unchecked),
    ...(analysis.stall ? [[{ strong: analysis.relief ? 'updates may stall' : 'updates stall' }]] : []),
    ...(unchecked.length > 0 ? [[uncheckedLabel(unchecked)]] : []),
  ];
}

/** The verdict without the head count. */
export function verdictLine(analysis: FitAnalysis): Line {
  return verdictParts(analysis)[0] ?? [];
}

/** The verdict, the head count and the inventory, in one line. */
export function headlineOf(analysis: FitAnalysis): Line {
  const { inventory, answer } = analysis;
  const gates = answer instanceof Unknown ? [] : schedulingGatesOf(answer.workload);
  const parts = verdictParts(pastGates(analysis));
  if (gates.length > 0) parts[0] = ['Once gate ', ...someOf(gates, 1), ' is lifted: ', ...(parts[0] ?? [])];
  return joinLines([...parts, ...(inventory ? [inventoryLabel(inventory)] : [])], ' · ');
}
