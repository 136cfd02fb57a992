import { fitIn } from '../../analysis/fit/fit';
import type { Layout } from '../../analysis/plan/layout';
import type { PlanRelief } from '../../analysis/plan/relief';
import { membersInOrder } from '../../analysis/plan/remedy';
import type { Row, Staging } from '../../analysis/plan/staging';
import { type Judgement, MOST_PODS, type PlanDoubt } from '../../analysis/plan/verdict';
import { Unknown } from '../../analysis/unknown';
import { groupBy, itemAt, sum } from '../../base/collections';
import { capitalised, code, counted, figure, firstFew, joined } from '../../base/words';
import type { Shortage } from '../../scheduler/plan/shortage';
import type { Good } from '../../scheduler/plan/supplies';
import { amountText } from '../amounts';
import { reliefText } from '../running';
import { obstacleText, summaryOf } from '../summary';
import { troubleText } from '../troubles';
import { doubtText } from '../unknown';
import { capacityText, memberText, meteredText, meterText, namesOf, orderText } from './names';

function amountOf(good: Good, amount: number): string {
  if (good.kind !== 'capacity') return good.kind === 'resource' ? amountText(good.name, amount) : figure(amount);
  const { format } = good.example.total;
  return format === 'binary' ? amountText('memory', amount / 1000) : capacityText(amount, format);
}

function goodText(good: Good, amount: number): string {
  const text = amountOf(good, amount);
  switch (good.kind) {
    case 'devices':
      return `${text} ${good.isSome ? 'matching ' : ''}${code(good.name)} ${amount === 1 ? 'device' : 'devices'}`;
    case 'capacity':
      return `${text} of ${code(good.name)} on ${code(good.driver)} devices`;
    case 'host-port':
      return `host port ${good.name} ${text} times`;
    case 'resource':
      if (good.name === 'pods') return `room for ${counted(amount, 'pod')}`;
      return good.name === 'cpu' ? `${text} CPUs` : `${text} ${good.name.includes('/') ? '' : 'of '}${code(good.name)}`;
  }
}

function rowsBehind({ kinds }: Shortage, { demand, rowOf }: Staging): Row[] {
  const entries = demand.entries.filter(({ kind, count }) => count > 0 && kinds.includes(kind));
  return [...new Set(entries.map(({ index }) => itemAt(rowOf, index)))];
}

function shortageText(shortage: Shortage, staging: Staging): string {
  const { good, wanted, free, confinedTo, sizes, topologyKey } = shortage;
  const members = rowsBehind(shortage, staging).map(({ member }) => member);
  const need = `${namesOf(members)} ${members.length === 1 ? 'needs' : 'need'} ${goodText(good, wanted)}`;
  const where =
    confinedTo === undefined
      ? ''
      : ` on the ${confinedTo === 1 ? 'node' : counted(confinedTo, 'node')} that could take such pods`;
  const left = `${amountOf(good, free)} ${free === 1 ? 'is' : 'are'} free${where}`;
  if (!sizes) return `${need}, and ${left}.`;
  const pieces = firstFew(sizes.map((size) => amountOf(good, size)));
  if (topologyKey !== undefined)
    return `${need}, each gang within one ${code(topologyKey)}. ${capitalised(left)}, but no choice of domains holds gangs of ${pieces}.`;
  return `${need}, in pieces of ${pieces}. ${capitalised(left)}, but not in pieces that hold them all.`;
}

/** Why the first workload that is left with pods has no node for them. */
function pendingText(layout: Layout): string {
  const [entry] = layout.pendingEntries();
  if (!entry) return '';
  const misfit = layout.misfitOf(entry);
  if (misfit.verdict === 'fits') return '';
  const { member } = itemAt(layout.staging.rowOf, entry.index);
  const cause =
    (misfit.wanted === 1 && misfit.verdict === 'does-not-fit' && obstacleText(misfit.explain())) || summaryOf(misfit);
  return `For ${misfit.wanted === 1 ? 'the next pod of ' : ''}${memberText(member)}: ${cause.charAt(0).toLowerCase()}${cause.slice(1)}`;
}

function obstacleOf({ member, obstacle, entries }: Row, { demand }: Staging): string {
  const lead = capitalised(memberText(member));
  if (obstacle instanceof Unknown) {
    const text = doubtText(obstacle.doubt);
    return text.includes(memberText(member)) ? text : `${lead}: ${text}`;
  }
  if (obstacle?.kind === 'trouble') return `${lead}: ${troubleText(obstacle.trouble)}`;
  if (obstacle)
    return `PodGroup ${code(obstacle.group.name ?? '')} waits for ${figure(obstacle.minCount)} pods and has only ${figure(obstacle.pods)}, so none of ${memberText(member)} starts.`;
  return `${lead}: ${summaryOf(fitIn(demand.setting, itemAt(demand.workloads, itemAt(entries, 0).workload)))}`;
}

function planDoubtText(doubt: PlanDoubt, staging: Staging): string {
  if (doubt instanceof Unknown) return doubtText(doubt.doubt);
  switch (doubt.kind) {
    case 'workload':
      return obstacleOf(doubt.row, staging);
    case 'count-unknown':
      return `The number of pods of ${memberText(doubt.row.member)} is not known. Use \`--render\` for a chart, or give it with \`--scale\`.`;
    case 'unread':
      return `A mistake in \`${doubt.file}\` may hide workloads. Correct that first.`;
    case 'over-budget':
      return 'In the order written some pods stay Pending, and the search for an arrangement of them all ran out of budget.';
    case 'too-many-pods':
      return `A plan places at most ${figure(MOST_PODS)} pods.`;
    case 'selector-may-fail':
      return 'A selector fails on some devices, and stops a pod that comes to them. See `kubefit fit`.';
  }
}

/** What is free, but of no use to the pods that are left. */
function strandedText(layout: Layout): string {
  const [entry] = layout.pendingEntries();
  const stranded = entry && layout.strandedFor(entry);
  if (!stranded?.pieces.length) return '';
  const { meter, pieces } = stranded;
  const all = sum(pieces, ({ free }) => free);
  const bySize = [...groupBy(pieces, ({ free }) => meterText(meter, free))].sort(
    ([, a], [, b]) => itemAt(b, 0).free - itemAt(a, 0).free,
  );
  const places = bySize.slice(0, 3).map(([size, alike]) => {
    const names = alike.map(({ node }) => code(node.name));
    return `${size} on ${alike.length > 1 ? 'each of ' : ''}${alike.length > 3 ? counted(alike.length, 'node') : joined(names)}`;
  });
  return `That strands ${meteredText(meter, all)}: ${places.join('; ')}${bySize.length > 3 ? '; and less on others' : ''}.`;
}

function leftPendingText(layout: Layout, isChance = false): string {
  const short = layout.staging.rows.filter((row) => !row.obstacle && layout.placed(row) < row.wanted);
  const pods = sum(short, (row) => row.wanted - layout.placed(row));
  return `${counted(pods, 'pod')} of ${namesOf(short.map(({ member }) => member))} ${isChance ? 'can stay' : pods === 1 ? 'stays' : 'stay'} Pending`;
}

function hangSentences(judgement: Judgement, layout: Layout): string[] {
  const { staging } = judgement;
  const order = membersInOrder(staging, layout.ending.order);
  const isSure = layout.ending === judgement.likely();
  const inOrder = order.length > 1 ? `in the order ${orderText(order)}` : 'as the scheduler places them';
  const how = layout.ending.isAtOnce ? 'if all are applied at once' : inOrder;
  const outcome = leftPendingText(layout, !isSure);
  return [
    `${outcome} ${judgement.hasRoom ? how : 'beside the pods that run now'}.`,
    strandedText(layout),
    pendingText(layout),
  ];
}

/** Why the verdict is not `fits`, the main sentence first. */
export function causeSentences(judgement: Judgement, layout: () => Layout): string[] {
  const [room, doubt] = [judgement.room(), judgement.doubt()];
  if (doubt) return [planDoubtText(doubt, judgement.staging)];
  if (room.is === 'blocked') return [obstacleOf(room.row, judgement.staging)];
  if (room.is !== 'short')
    return judgement.verdict === 'fits' ? [] : hangSentences(judgement, layout()).filter(Boolean);
  const { demand } = room.staging;
  // A pod that no node takes is better explained by what keeps it off them.
  const isCounted = room.shortage?.kinds.every((kind) => demand.nodesOpenTo(kind).length > 0);
  if (room.shortage && isCounted) return [shortageText(room.shortage, room.staging)];
  const [entry] = layout().pendingEntries();
  const isAlone = entry && layout().staging.demand.nodesOpenTo(entry.kind).length === 0;
  const lead = isAlone
    ? capitalised(leftPendingText(layout()))
    : `No arrangement has room for all, and ${leftPendingText(layout())}`;
  return [`${lead}. ${pendingText(layout())}`.trim()];
}

export function planReliefText(relief: PlanRelief): string {
  if (relief.kind === 'in-turn') return `${namesOf(relief.jobs)} can run one after another, so some only wait.`;
  if (relief.kind === 'autoscaler')
    return `${relief.name} may add nodes like ${code(relief.like)}, with which there is room.`;
  return reliefText(relief).replace(/^It /, 'They ');
}
