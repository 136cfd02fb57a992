import { type FitAnalysis, pastGates, verdictOf } from '../analysis/analyse';
import type { Copies, Fit, Note } from '../analysis/fit/answer';
import { remediesFor, type Remedy } from '../analysis/remedies';
import { rolloutRemedies } from '../analysis/rolloutRemedies';
import type { Subject } from '../analysis/subject/subject';
import type { Running } from '../analysis/running/verdict';
import { isOfOverlay, uncheckedOf } from '../analysis/unchecked';
import { Unknown } from '../analysis/unknown';
import { figure } from '../base/words';
import type { Scope } from '../workspace/scope';
import { allocationBlocks, placementBlocks } from './allocation';
import { copiesText, headlineOf } from './headline';
import { caveatText, noteText } from './notes';
import { obstacleBlocks } from './obstacles';
import { remedyText } from './remedies';
import { reliefText, stallText } from './running';
import { type Block, type Line, paragraph, plainText, prose, someOf, type Story } from './story';
import { summaryOf, verdictText } from './summary';
import { uncheckedSentences } from './unchecked';
import { doubtText } from './unknown';

const MOST_REMEDIES = 2;
const MOST_DOMAINS = 6;
/** These change what the user should do. Other notes are small print. */
const PROMINENT: readonly Note['kind'][] = [
  'depends-on-device-order',
  'takes-whole-device',
  'starts-without',
  'later-copy-aborts',
  'repeats-distinct-value',
  'broken-pool',
  'rule-without-selector',
];

function remedyLine(remedy: Remedy, isFirst: boolean, { role, wanted }: Subject): Line {
  const { copies } = remedy;
  const count = copiesText({ count: copies, isLowerBound: false, isConsumerLimit: false }, role);
  const isShared = remedy.relaxations.some(({ kind }) => kind === 'share-claim');
  const outcome = isShared || (copies !== null && copies < wanted) ? '' : ` (${count})`;
  return [{ strong: isFirst ? 'To fit:' : 'Or:' }, ` ${remedyText(remedy)}${outcome}`];
}

function domainTable({ workload }: Subject, { domains }: Copies): Block[] {
  if (workload instanceof Unknown || workload.topologyKey === undefined || domains.length === 0) return [];
  const rows = domains
    .slice(0, MOST_DOMAINS)
    .map(({ value, count }) => [[{ code: value }], [count === null ? 'any' : figure(count)]]);
  return [{ kind: 'table', head: [[{ code: workload.topologyKey }], ['pods that fit']], rows }];
}

/** The room in each topology domain if that is what runs out, or else the obstacle. */
function shortfallBlocks(subject: Subject, fit: Fit, wanted: number): Block[] {
  const domains = fit.explain().cause === 'copies' ? domainTable(subject, fit.copies()) : [];
  return domains.length > 0 ? domains : obstacleBlocks(fit, wanted);
}

function runningBlocks({ pods }: Running): Block[] {
  const nodes = [...new Set(pods.flatMap(({ pod }) => pod?.nodeName ?? []))].sort();
  return nodes.length === 0 ? [] : [{ kind: 'text', line: ['Running on ', ...someOf(nodes, 4), '.'] }];
}

function evidenceOf(analysis: FitAnalysis, fit: Fit, scope: Scope): Block[] {
  const { subject } = analysis;
  if (fit.trouble?.kind === 'depends-on-ties')
    return [
      paragraph('It depends on where the scheduler puts the first pods. At worst:'),
      ...shortfallBlocks(subject, fit, 1),
    ];
  if (fit.verdict === 'error' || fit.verdict === 'unknown') return [{ kind: 'text', line: [verdictText(fit)] }];
  if (analysis.stall) {
    const items = rolloutRemedies(analysis, scope).map((remedy, i) => [
      { strong: i === 0 ? 'To update:' : 'Or:' },
      ` ${remedyText(remedy)}`,
    ]);
    return [paragraph(`⚠ ${stallText(analysis.stall, subject.wanted)}`), { kind: 'list', items }];
  }
  // Where they would go is not where they are.
  if (fit.verdict === 'fits' && analysis.running?.isCurrent) return runningBlocks(analysis.running);
  if (fit.verdict === 'fits')
    return [
      ...(subject.wanted > 1 || fit.allocation.length === 0 ? placementBlocks(fit) : allocationBlocks(fit)),
      ...domainTable(subject, fit.copies()),
    ];
  const items = remediesFor(analysis, scope)
    .slice(0, MOST_REMEDIES)
    .map((remedy, i) => remedyLine(remedy, i === 0, subject));
  return [
    ...shortfallBlocks(subject, fit, fit.isMixed ? 1 : subject.wanted),
    ...(items.length > 0 ? [{ kind: 'list', items } as const] : []),
  ];
}

function inventoryNotes({ inventory, triedSamples, untriedSamples, fittingSample }: FitAnalysis): Line[] {
  if (!inventory) return [];
  const notes: Line[] = [];
  if (triedSamples.length > 0)
    notes.push(['No fit on the ', triedSamples.length > 1 ? 'samples ' : 'sample ', ...someOf(triedSamples, 2), '.']);
  else if (untriedSamples.length > 0) notes.push(['Other samples: ', ...someOf(untriedSamples, 2), '.']);
  if (inventory.source === 'workspace' && !inventory.isBinding)
    notes.push(
      prose('This inventory may be of another cluster. Name it in the `inventory` setting to have misfits reported.'),
    );
  if (fittingSample !== undefined) notes.push(['It fits on sample ', { code: fittingSample }, '.']);
  if (inventory.notImported.length > 0)
    notes.push([`The import had no access to ${inventory.notImported.join(' or ')}.`]);
  return notes;
}

function notesOf({ role }: Subject, fit: Fit): Note[] {
  const notes = [...fit.notes, ...(fit.verdict === 'fits' ? fit.copies().notes : [])];
  return [...new Map(notes.map((note) => [noteText(note), note])).values()].filter(
    ({ kind }) => role !== 'claim' || kind !== 'already-allocated',
  );
}

/** The verdict first, then the evidence. */
export function tell(written: FitAnalysis, scope: Scope): Story {
  const analysis = pastGates(written);
  const { subject, answer, relief } = analysis;
  const head = { verdict: verdictOf(analysis), headline: headlineOf(written) };
  if (answer instanceof Unknown) return { ...head, evidence: [paragraph(doubtText(answer.doubt))], smallPrint: [] };
  const notes = notesOf(subject, answer);
  const prominent = notes.filter(({ kind }) => PROMINENT.includes(kind));
  const leftOut = [
    ...notes.filter((note) => !prominent.includes(note)).map(noteText),
    ...(answer.verdict === 'fits' ? uncheckedSentences(uncheckedOf(analysis)) : []),
    ...subject.caveats.flatMap((caveat) =>
      caveat.kind === 'placement' || caveat.kind === 'omission' ? [] : caveatText(caveat),
    ),
  ];
  return {
    ...head,
    evidence: [
      ...evidenceOf(analysis, answer, scope),
      ...(relief ? [paragraph(reliefText(relief))] : []),
      ...prominent.map((note) => paragraph(`⚠ ${noteText(note)}`)),
    ],
    smallPrint: [...leftOut.map(prose), ...inventoryNotes(analysis)],
  };
}

/** One or two sentences of plain text. */
export function reasonOf(analysis: FitAnalysis): string {
  const { answer, relief, stall } = analysis;
  if (answer instanceof Unknown) return doubtText(answer.doubt);
  const unchecked = uncheckedOf(analysis);
  const summary = summaryOf(answer, unchecked.every(isOfOverlay));
  const overlays = answer.verdict === 'fits' ? uncheckedSentences(unchecked.filter(isOfOverlay)) : [];
  return [
    summary,
    ...overlays.map((text) => plainText(prose(text))),
    stall && 'A rolling update stalls.',
    relief && reliefText(relief),
  ]
    .filter(Boolean)
    .join(' ');
}
