import type { ConstraintGroups, Explanation, Funnel, Seen, Shortfall, Stage } from '../../fit/answer';
import { formatQuantity } from '../../kube/quantity';
import { shortKey } from './allocation';
import { figure, joined, prose, type Block, type Line } from './story';

const MOST_FUNNELS = 3;
const MOST_ROWS = 8;
const LONGEST_CLAUSE = 64;

/** Without `device.attributes["domain"].`, which would make the table too wide to read. */
function shortClause(clause: string): string {
  const text = clause
    .replace(/device\s*\.(attributes|capacity)\[(["'])[^"']*\2\]\s*\.(?!\?)/g, '')
    .replace(/\s+/g, ' ');
  return text.length > LONGEST_CLAUSE ? `${text.slice(0, LONGEST_CLAUSE - 1)}…` : text;
}

export function stageLabel({ kind, text }: Stage): Line {
  if (kind === 'class') return ['class ', { code: text }];
  return kind === 'clause' ? [{ code: shortClause(text) }] : prose(text);
}

export function cell(count: number, isCulprit = false): Line {
  return [isCulprit ? { strong: figure(count) } : figure(count)];
}

function funnelTable({ claim, option, stages, blockedAt }: Funnel): Block {
  const shown = blockedAt ? stages.slice(0, stages.indexOf(blockedAt) + 1) : stages;
  // The total misleads when there are enough devices, but not on one node.
  const byNode = blockedAt !== undefined && blockedAt.left > blockedAt.mostOnOneNode;
  const needs = option.count === 'all' ? 'all' : figure(option.count);
  const name = claim.isImplicit ? ['a container'] : [{ code: option.name }];
  return {
    kind: 'table',
    head: [[...name, ` needs ${needs}`], ['devices left'], ...(byNode ? [['on one node']] : [])],
    rows: shown
      .slice(-MOST_ROWS)
      .map((stage) => [
        stageLabel(stage),
        cell(stage.left, stage === blockedAt && !byNode),
        ...(byNode ? [cell(stage.mostOnOneNode, stage === blockedAt)] : []),
      ]),
  };
}

function constraintTable({ constraint, node, needs, groups }: ConstraintGroups): Block {
  const rows = groups.slice(0, MOST_ROWS).map(({ value, devices }) => [
    value === undefined ? ['not set'] : [{ code: value }],
    ...devices.map((count, i) => {
      const needed = needs[i]?.count;
      return cell(count, constraint.kind === 'match' && count < (typeof needed === 'number' ? needed : 1));
    }),
  ]);
  const more = groups.length - rows.length;
  return {
    kind: 'table',
    head: [
      [{ code: shortKey(constraint.attribute) }, ` on ${node}`],
      ...needs.map(({ request, count }) => [{ code: request }, ` needs ${count}`]),
    ],
    rows: more > 0 ? [...rows, [[`and ${figure(more)} more`], ...needs.map(() => [])]] : rows,
  };
}

function shortageTable({ node, shortages }: Shortfall): Block[] {
  if (shortages.length === 0) return [];
  const rows = shortages
    .slice(0, MOST_ROWS)
    .map(({ name, total, left, needed }) => [
      [{ code: shortKey(name) }],
      [formatQuantity(needed)],
      [{ strong: formatQuantity(left) }, ` of ${formatQuantity(total)}`],
    ]);
  return [{ kind: 'table', head: [[`runs out on ${node}`], ['needed'], ['left']], rows }];
}

function seenLine({ kind, name, values, more, missing }: Seen): Line {
  const parts: Line[] = values.map(({ text, devices }) => [{ code: text }, ` × ${figure(devices)}`]);
  if (more > 0) parts.push([`${figure(more)} more`]);
  if (missing > 0) parts.push([`not set × ${figure(missing)}`]);
  return [name === '' ? `${kind}s` : { code: shortKey(name) }, ': ', ...joined(parts, ', ')];
}

/** The values that the failed test met, unless the summary has told them all. */
function seenBlocks({ blockedAt }: Funnel, summary: string): Block[] {
  const untold = (blockedAt?.seen ?? []).filter(({ values }) => !values.every(({ text }) => summary.includes(text)));
  return untold.length > 0 ? [{ kind: 'list', items: untold.slice(0, 3).map(seenLine) }] : [];
}

/** The figures behind a misfit. */
export function obstacleBlocks({ cause, summary, nodeStages, funnels, constraints, shortfall }: Explanation): Block[] {
  if (cause === 'nodes') {
    const rows = nodeStages.map(({ text, left }) => [prose(text), cell(left, left === 0)]);
    return [{ kind: 'table', head: [['the pod needs'], ['nodes left']], rows }];
  }
  if (cause === 'constraint') return constraints.slice(0, 2).map(constraintTable);
  if (cause === 'devices') {
    const isStuck = ({ request }: Funnel): boolean =>
      funnels.every((other) => other.request !== request || other.blockedAt);
    const blocked = funnels.filter(isStuck).slice(0, MOST_FUNNELS);
    return blocked.flatMap((funnel) => [funnelTable(funnel), ...seenBlocks(funnel, summary)]);
  }
  const shortages = shortfall ? shortageTable(shortfall) : [];
  const funnel = funnels.find(({ option }) => option === shortfall?.option);
  return shortages.length > 0 || !funnel ? shortages : [funnelTable(funnel)];
}
