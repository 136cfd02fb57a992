import { selectorIn, settingIn } from '../../analysis/selectors';
import { type Expr, nodesCovering, type Span } from '../../cel/ast';
import { type Hole, parsableForms } from '../../cel/syntax/draft';
import { SelectorAnalysis } from '../../devices/selector/analysis';
import { selectorListsOf } from '../../devices/selector/written';
import type { Field } from '../../kube/field';
import { formatPath } from '../../kube/value';
import { contentsOf } from '../../manifest/objects';
import { cursorIn } from '../cursor';
import type { Cursor } from '../provider';

/** A cursor in a selector, in the terms of the expression's own text. */
export interface Site {
  readonly cursor: Cursor;
  readonly field: Field;
  /** With a space added if the cursor stands in white space that YAML trims. */
  readonly text: string;
  readonly offset: number;
  /** The quote of the YAML scalar, if it has one. */
  readonly yamlQuote: string | undefined;
  toDocument(span: Span): Span;
  /** Judges `text`, or a repair of it, among the selectors around it. */
  analyse(text: string): SelectorAnalysis;
}

/** A blank line belongs to the value above it, if it is indented under that value's key. */
function valueAbove(cursor: Cursor): Cursor | undefined {
  const { document, offset } = cursor;
  const end = document.text.slice(0, offset).trimEnd().length;
  const above = cursorIn(cursor, document, end);
  const column = (at: number): number => at - document.text.lastIndexOf('\n', at - 1);
  return column(offset) > column(document.spanOf(above.field.path, 'key').start) ? above : undefined;
}

/** On the key `expression` too, where the offset is -1. */
export function siteAt(cursor: Cursor): Site | undefined {
  const { document, scope } = cursor;
  const { object = contentsOf(document)[0], field, on } = (cursor.on === 'between' ? valueAbove(cursor) : cursor) ?? {};
  if (!object || !field || on === 'between') return undefined;
  const isHere = (expression: Field): boolean => formatPath(expression.path) === formatPath(field.path);
  const list = selectorListsOf(object, scope.target).find(({ expressions }) => expressions.some(isHere));
  if (!list) return undefined;
  const [written, map] = [document.textOf(field.path), document.offsetMapOf(field.path)];
  if (written === undefined || !map) return undefined;

  const scalar = document.spanOf(field.path);
  const mark = document.text.charAt(scalar.start);
  const isQuoted = /["']/.test(mark) && map.toSource({ start: 0, end: 1 }).start > scalar.start;
  const isPastEnd = cursor.offset > map.toSource({ start: 0, end: written.trimEnd().length }).end;
  const isOutside =
    isQuoted && (cursor.offset <= scalar.start || cursor.offset > map.toSource({ start: 0, end: written.length }).end);
  if (on === 'value' && (mark === '*' || isOutside)) return undefined;
  const text = isPastEnd ? `${written} ` : written;
  const offset = on === 'key' ? -1 : isPastEnd ? text.length : map.toText(cursor.offset);
  const edge = (at: number, inSource: number): number => (at === offset ? cursor.offset : inSource);
  return {
    cursor,
    field,
    text,
    offset,
    yamlQuote: isQuoted ? mark : undefined,
    toDocument: (span) => {
      const { start, end } = map.toSource(span);
      return { start: edge(span.start, start), end: edge(span.end, end) };
    },
    analyse: (source) => {
      const setting = settingIn(scope, object, list, list.expressions.findIndex(isHere));
      return new SelectorAnalysis(selectorIn(scope, source), setting);
    },
  };
}

/** A half-typed expression made whole, and the node that stands in for what is being typed. */
export interface Draft {
  readonly analysis: SelectorAnalysis;
  readonly node: Expr;
  /** From the root down to the node. */
  readonly chain: readonly Expr[];
}

export function draftAt(site: Site, hole: Hole): Draft | undefined {
  const repair = parsableForms(site.text, hole).find((text) => selectorIn(site.cursor.scope, text).tree);
  const analysis = repair === undefined ? undefined : site.analyse(repair);
  const tree = analysis?.selector.tree;
  const chain = tree ? nodesCovering(tree, { start: hole.start, end: hole.start + 1 }) : [];
  const node = chain.at(-1);
  return analysis && node && { analysis, node, chain };
}

/** The node that the cursor is on, in a selector that parses. */
export function nodeAt(site: Site): Draft | undefined {
  const analysis = site.field.string === undefined ? undefined : site.analyse(site.field.string);
  const tree = analysis?.selector.tree;
  if (!analysis || !tree) return undefined;
  const justAfterWord = /\w/.test(site.text.charAt(site.offset - 1)) && !/\w/.test(site.text.charAt(site.offset));
  const start = justAfterWord ? site.offset - 1 : site.offset;
  const chain = site.offset < 0 ? [tree] : nodesCovering(tree, { start, end: start + 1 });
  const node = chain.at(-1);
  return node && { analysis, node, chain };
}
