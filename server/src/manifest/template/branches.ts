import { RELEASES } from '../../kube/releases';
import type { Span } from '../syntax/tree';
import { type Action, startsLine } from './actions';
import type { Conditions } from './enclosing';

interface Branch extends Span {
  /** The action that opens it. Empty if that is in an earlier document. */
  readonly condition: string;
}

/** An `if`, a loop or a definition, with its `else` branches. */
export interface Block extends Span {
  readonly branches: readonly Branch[];
}

const TYPE_LINE = /^(apiVersion|kind):/m;
const ASKS_FOR_VERSION = /semverCompare|Capabilities|(kube|k8s|api)_?Version/i;
const SINCE_MINOR = /^if \(?semverCompare ">=? *v?1\.(\d+)\b[^<"]*"(?!.*semverCompare).*(?:[kK]ube|[kK]8s)/;

export function findBlocks(actions: readonly Action[], length: number): Block[] {
  type Mark = Pick<Action, 'start' | 'body'>;
  const open: Mark[][] = [];
  const blocks: Block[] = [];
  const close = (marks: readonly Mark[], end: number): void => {
    const branches = marks.map(({ start, body }, i) => ({ start, end: marks[i + 1]?.start ?? end, condition: body }));
    if (branches[0]) blocks.push({ start: branches[0].start, end, branches });
  };
  for (const action of actions) {
    if (action.role === 'open') open.push([action]);
    else if (action.role === 'end') close(open.pop() ?? [], action.start);
    else if (action.role === 'else' && startsLine(action))
      (open.at(-1) ?? (open[0] = [{ start: 0, body: '' }])).push(action);
  }
  for (const marks of open) close(marks, length);
  return blocks;
}

export function isDefining([first = '']: Conditions): boolean {
  return /^(define|macro)\b/.test(first);
}

export function isDefinition({ branches }: Block): boolean {
  return isDefining(branches.map(({ condition }) => condition));
}

/** `if false` is how a part of a template is commented out. */
export function isNeverTaken(conditions: Conditions): boolean {
  const isConstant = (condition: string, value: string): boolean =>
    new RegExp(`^(else |el)?if \\(?${value}\\)?$`, 'i').test(condition);
  return (
    isConstant(conditions.at(-1) ?? '', 'false') || conditions.slice(0, -1).some((each) => isConstant(each, 'true'))
  );
}

export function asksForVersion(conditions: Conditions): boolean {
  return conditions.some((condition) => ASKS_FOR_VERSION.test(condition));
}

function pickedIndex({ branches }: Block, pick: number): number {
  return Math.min(pick, branches.length - 1);
}

/** What reading number `pick` leaves out: the other branches, and definitions that are not the document itself. */
export function leftOut(source: string, blocks: readonly Block[], pick: number): Span[] {
  return blocks.flatMap((block): Span[] => {
    const conditions = block.branches.map(({ condition }) => condition);
    const isOut = (i: number): boolean => i !== pickedIndex(block, pick) || isNeverTaken(conditions.slice(0, i + 1));
    if (!isDefinition(block)) return block.branches.filter((_, i) => isOut(i));
    return TYPE_LINE.test(source.slice(0, block.start) + source.slice(block.end)) ? [block] : [];
  });
}

/**
 * The branches of a reading that may be written for another kind or version than the reading has: those that ask
 * about versions and, where a branch chooses the kind or version, those under any other condition than its.
 */
export function inDoubt(source: string, blocks: readonly Block[], pick: number): Span[] {
  const namesType = ({ start, end }: Span): boolean => TYPE_LINE.test(source.slice(start, end));
  const typeChoices = blocks.filter(({ branches }) => branches.filter(namesType).length > 1);
  const conditionsOf = (block: Block): string[] =>
    block.branches.slice(0, pickedIndex(block, pick) + 1).map(({ condition }) => condition);
  return blocks.filter((block) => {
    if (namesType(block)) return false;
    const conditions = conditionsOf(block);
    const choices = typeChoices.filter(({ start, end }) => block.start < start || block.start >= end);
    if (choices.length > 0) return choices.some((choice) => conditionsOf(choice).join() !== conditions.join());
    if (conditions.length === 1 && Number(SINCE_MINOR.exec(conditions.join())?.[1]) <= (RELEASES[0]?.minor ?? 0))
      return false;
    return asksForVersion(conditions);
  });
}
