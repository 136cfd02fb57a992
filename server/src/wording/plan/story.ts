import { freeOn, Layout } from '../../analysis/plan/layout';
import type { NodeLoss } from '../../analysis/plan/nodeLoss';
import { type NoPlan, Plan, type PlanUnchecked, planVerdictOf } from '../../analysis/plan/plan';
import { asksForDevices } from '../../analysis/plan/members';
import type { Judgement, PlanVerdict } from '../../analysis/plan/verdict';
import { groupBy, sum } from '../../base/collections';
import { capitalised, code, counted, figure, joined } from '../../base/words';
import { inventoryLabel } from '../headline';
import { type Block, joinLines, type Line, paragraph, prose, type Story } from '../story';
import { uncheckedLabel, uncheckedSentences, uncheckedText } from '../unchecked';
import { doubtText } from '../unknown';
import { causeSentences, planReliefText } from './causes';
import { memberText, meteredText, meterText, namesOf } from './names';
import { planRemedyText } from './remedies';

export type PlanStory = Story<PlanVerdict>;

/** How many pods are wanted, and how many get a node in the ending that the verdict rests on. */
export function headCountOf(plan: Plan): { placed: number; wanted: number } {
  const { rows } = plan.judgement.staging;
  return { placed: sum(rows, (row) => plan.layout().placed(row)), wanted: sum(rows, ({ wanted }) => wanted) };
}

function verdictParts(plan: Plan): Line[] {
  const { verdict, staging } = plan.judgement;
  const { placed, wanted } = headCountOf(plan);
  const isOne = staging.rows.length === 1;
  const some =
    placed === 0
      ? 'no pod starts'
      : `${figure(placed)} of ${counted(wanted, 'pod')} ${placed === 1 ? 'starts' : 'start'}`;
  if (verdict === 'unknown') return [[{ strong: 'Plan unknown' }]];
  if (verdict === 'does-not-fit') return [[{ strong: isOne ? 'Does not fit' : 'Do not fit together' }, `: ${some}`]];
  if (verdict === 'order-dependent')
    return [
      [
        { strong: isOne ? 'May not fit' : 'Depends on the order' },
        `: it can be that ${placed === 0 ? '' : 'only '}${some}`,
      ],
    ];
  const unchecked = plan.unchecked().map((one) => one.unchecked);
  const all = `: ${counted(wanted, 'pod')}${isOne ? '' : ` of ${counted(staging.rows.length, 'workload')}`}`;
  if (unchecked.length === 0) return [[{ strong: isOne ? 'Fits' : 'Fit together' }, all]];
  const hasDevices = staging.rows.some(({ member }) => member.pods.some(asksForDevices));
  const lead = hasDevices ? (isOne ? 'Devices fit' : 'Devices fit together') : 'No shortage found';
  return [[{ strong: lead }, all], [uncheckedLabel(unchecked)]];
}

/** The verdict, the head count and the inventory, in one line. */
export function planHeadline(plan: Plan | NoPlan): Line {
  const parts =
    plan instanceof Plan ? verdictParts(plan) : [[{ strong: plan.doubt.isHopeless ? 'Does not fit' : 'Plan unknown' }]];
  return joinLines([...parts, ...(plan.inUse ? [inventoryLabel(plan.inUse)] : [])], ' · ');
}

function assuranceText({ search, staging }: Judgement): string {
  const found = search();
  const { workloads, total } = staging.demand;
  if (total === 0)
    return staging.rows.some(({ wanted }) => wanted > 0) ? 'Every pod runs already.' : 'No pod is wanted.';
  if (!('orders' in found) || workloads.length === 1) return 'Every pod starts.';
  return `Every pod starts, ${found.isEveryOrder ? 'in any order' : `in each of the ${figure(found.orders)} orders that were tried`}.`;
}

/** One or two sentences, with `code` in backticks. */
export function planReason(plan: Plan | NoPlan): string {
  if (!(plan instanceof Plan)) return doubtText(plan.doubt.doubt);
  const relief = plan.relief();
  const causes = causeSentences(plan.judgement, plan.layout).slice(0, 2);
  return [...causes, ...(relief ? [planReliefText(relief)] : [])].join(' ') || assuranceText(plan.judgement);
}

/** A sentence about one workload, as one about them all. */
const ofAll = (text: string): string => text.replace(/\bits pods\b/, 'the pods').replace(/\bits\b/, "the pods'");

export function planUncheckedText({ member, unchecked }: PlanUnchecked): string {
  const text = uncheckedText(unchecked);
  return member ? `${capitalised(memberText(member))}: ${text}` : ofAll(text);
}

type Table = Extract<Block, { kind: 'table' }>;

function workloadTable(layout: Layout): Table {
  const { rows } = layout.staging;
  const [meter] = layout.mainMeters();
  const byName = new Map(layout.nodes.map((node) => [node.name, node]));
  const shares = groupBy(
    [...layout.shares()].flatMap(([name, here]) => here.map((share) => ({ ...share, node: byName.get(name) }))),
    ({ row }) => row,
  );
  const cells = rows.map((row): Line[] => {
    const [{ member, wanted, settled, obstacle }, own = [], placed] = [row, shares.get(row), layout.placed(row)];
    const pods = `${figure(placed)} of ${figure(wanted)}`;
    const taken = sum(own, ({ pods: some, node }) =>
      sum(some, (pod) => (meter && node ? meter.takenBy(pod, node) : 0)),
    );
    const state = member.isEvicted ? ' (evicted)' : settled.length > 0 ? ` (${figure(settled.length)} running)` : '';
    return [
      [`${member.kind} `, { code: member.name || '(unnamed)' }, state],
      [obstacle && placed < wanted ? { strong: `? of ${figure(wanted)}` } : placed < wanted ? { strong: pods } : pods],
      [figure(own.length)],
      ...(meter ? [[taken > 0 ? meterText(meter, taken) : '']] : []),
    ];
  });
  return {
    kind: 'table',
    head: [['workload'], ['pods'], ['nodes'], ...(meter ? [[{ code: meter.resource }]] : [])],
    rows: cells,
  };
}

function leftoverBlocks(layout: Layout): Block[] {
  const leftovers = layout.leftovers().filter(({ total }) => total > 0);
  const rows = leftovers.map(({ meter, free, total, most }) => [
    [{ code: meter.resource }],
    ...[free, total, most].map((amount) => [meterText(meter, amount)]),
  ]);
  const [main] = layout.mainMeters();
  const { meter, roomiest, most = 0 } = leftovers.find((one) => one.meter === (main ?? leftovers[0]?.meter)) ?? {};
  if (!meter) return [];
  const beside = leftovers.filter((one) => one.meter !== meter && ['cpu', 'memory'].includes(one.meter.resource));
  const amounts = (roomiest ? beside : []).flatMap((one) =>
    roomiest && one.meter.on(roomiest).length > 0 ? meteredText(one.meter, freeOn(one.meter, roomiest)) : [],
  );
  const largest = roomiest
    ? `The largest pod that still fits has ${joined([meteredText(meter, most), ...amounts])}, on ${code(roomiest.name)}.`
    : `No pod that needs ${code(meter.resource)} fits beside these.`;
  return [{ kind: 'table', head: [['left'], ['free'], ['of'], ['most on one node']], rows }, paragraph(largest)];
}

export function nodeLossText(loss: NodeLoss): string {
  if (loss.verdict === 'untried')
    return `The loss of a node is not tried unasked here, since it takes ${counted(loss.sorts, 'more plan')}.`;
  if (loss.verdict === 'fits') return 'It survives the loss of any one node.';
  const { nodes, nodeCount, example, verdict } = loss;
  const names =
    nodes.length > 3
      ? `${code(nodes[0] ?? '')} or any of ${figure(nodes.length - 1)} other nodes`
      : joined(nodes.map(code), 'or');
  const which = nodes.length < nodeCount ? names : nodeCount === 1 ? 'its only node' : 'any node';
  const [cause = ''] = causeSentences(example, () => new Layout(example.staging, example.ending));
  const without = nodes.length > 1 ? ` Without ${code(nodes[0] ?? '')}: ` : ' ';
  if (verdict === 'order-dependent')
    return `There is room without any one node, but the scheduler can miss it after the loss of ${which}.`;
  return `${verdict === 'unknown' ? 'It is not known whether it survives' : 'It does not survive'} the loss of ${which}.${without}${cause}`;
}

function smallPrintOf(plan: Plan): string[] {
  const { judgement, inUse } = plan;
  const { rows, situation, demand } = judgement.staging;
  const unchecked = plan.unchecked();
  const shared = unchecked.filter(({ member }) => !member).map((one) => one.unchecked);
  const own = unchecked.filter(({ member }) => member);
  const search = judgement.verdict === 'fits' ? judgement.search() : undefined;
  const bare = rows.filter(({ member }) => member.isEvicted && member.kind === 'Pod').map(({ member }) => member);
  const staged = rows
    .filter(({ member }) => member.subject.caveats.some(({ kind }) => kind === 'stage'))
    .map(({ member }) => member);
  const strategy = inUse.scheduler && demand.setting.profile?.strategy.type;
  return [
    ...uncheckedSentences(shared).map(ofAll),
    ...own.slice(0, 6).map(planUncheckedText),
    own.length > 6 &&
      `${counted(own.length - 6, 'more thing')} of the workloads' own ${own.length === 7 ? 'is' : 'are'} not checked.`,
    search &&
      'orders' in search &&
      !search.isEveryTie &&
      'Where nodes score the same, only a sample of the choices was followed.',
    bare.length > 0 && `No controller makes ${namesOf(bare)} again after a drain. Room is counted all the same.`,
    staged.length > 0 && `Of the jobs of ${namesOf(staged)} that run in turn, those with the most devices are counted.`,
    strategy &&
      `Nodes are scored as ${code(situation.scope.displayPath(inUse.scheduler.object.document.file))} says: ${code(strategy)}.`,
    inUse.source === 'sample' && 'This is a sample, not your cluster. Import yours with `kubefit import`.',
  ].filter((text) => typeof text === 'string');
}

/** A plan's story in the parts that the view lays out apart. */
export interface PlanParts {
  /** The verdict and its causes. */
  readonly story: PlanStory;
  readonly table?: Table;
  /** What is left, and whether it survives the loss of a node. */
  readonly afterwards: readonly Block[];
}

export function planPartsOf(plan: Plan | NoPlan, loss?: NodeLoss): PlanParts {
  const headline = planHeadline(plan);
  if (!(plan instanceof Plan))
    return {
      story: { verdict: planVerdictOf(plan), headline, evidence: [paragraph(planReason(plan))], smallPrint: [] },
      afterwards: [],
    };
  const { judgement } = plan;
  const relief = plan.relief();
  const causes = [...causeSentences(judgement, plan.layout), ...(relief ? [planReliefText(relief)] : [])];
  const items = (causes.length > 0 ? causes : [assuranceText(judgement)]).map(prose);
  return {
    story: {
      verdict: judgement.verdict,
      headline,
      evidence: [{ kind: 'list', items }],
      smallPrint: smallPrintOf(plan).map(prose),
    },
    table: workloadTable(plan.layout()),
    afterwards: [...leftoverBlocks(plan.layout()), ...(loss ? [paragraph(nodeLossText(loss))] : [])],
  };
}

/** With `loss`, it also tells whether the plan survives the loss of a node. */
export function tellPlan(plan: Plan | NoPlan, loss?: NodeLoss): PlanStory {
  const { story, table, afterwards } = planPartsOf(plan, loss);
  const remedies = (plan instanceof Plan ? plan.remedies() : []).map((remedy) => prose(`• ${planRemedyText(remedy)}.`));
  const lead = [`${remedies.length > 1 ? 'Each of these starts' : 'This starts'} every pod:`];
  const cures: Block[] = remedies.length > 0 ? [{ kind: 'list', items: [lead, ...remedies] }] : [];
  return { ...story, evidence: [...story.evidence, ...cures, ...(table ? [table] : []), ...afterwards] };
}
