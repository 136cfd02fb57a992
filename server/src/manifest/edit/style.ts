import type { Node } from '../syntax/tree';
import { columnOf, indentOfLine, isCollection, startsLine } from './layout';

/** How a document is written, so that new text looks like the old. */
export interface Style {
  readonly lineBreak: string;
  /** One level of indentation. */
  readonly step: string;
  /** From a key to the dashes of its list. */
  readonly listStep: string;
  /** A dash and the spaces after it. */
  readonly dash: string;
  readonly quote: '"' | "'";
  /** What stands inside the braces of a one-line map. */
  readonly padding: string;
  readonly json: boolean;
  /** The whole document is in flow style and quotes its strings, as JSON and KYAML do. */
  readonly quotesStrings: boolean;
}

type Habits = { -readonly [Key in keyof Style]?: Style[Key] };

export function styleOf(text: string, root: Node): Style {
  const seen: Habits = {};
  observe(text, root, seen);
  // A JSON 6902 patch is a list, and Kustomize reads one that starts with `[` as strict JSON.
  const top = root.kind === 'list' && root.flow ? root.items[0] : root;
  const first = top?.kind === 'map' && top.flow ? top.entries[0] : undefined;
  const json = first !== undefined && text[first.key.start] === '"';
  const step = seen.step ?? (seen.listStep || '  ');
  return {
    lineBreak: /\r?\n/.exec(text)?.[0] ?? '\n',
    step,
    listStep: seen.listStep ?? step,
    dash: seen.dash ?? '- ',
    quote: json ? '"' : (seen.quote ?? '"'),
    padding: seen.padding ?? '',
    json,
    quotesStrings: json || (first !== undefined && text[first.value.start] === '"'),
  };
}

/** The first example of each habit decides. */
function observe(text: string, node: Node, seen: Habits): void {
  const gap = (from: number, to: number): string => ' '.repeat(Math.max(columnOf(text, to) - columnOf(text, from), 0));
  if (node.kind === 'scalar') {
    // Single quotes around double ones, and the reverse, are a need and not a habit.
    if (node.style === 'single' && !node.text.includes('"')) seen.quote ??= "'";
    if (node.style === 'double' && !node.text.includes("'")) seen.quote ??= '"';
  } else if (node.kind === 'list') {
    const [dash, item] = [node.dashes[0], node.items[0]];
    if (dash !== undefined && item?.kind === 'map')
      seen.dash ??= /^- +(?=\w)/.exec(text.slice(dash, item.start + 1))?.[0];
    for (const child of node.items) observe(text, child, seen);
  } else if (node.kind === 'map') {
    const first = node.entries[0]?.key.start;
    if (node.flow && first !== undefined) {
      if (!startsLine(text, first)) seen.padding ??= text[first - 1] === ' ' ? ' ' : '';
      else seen.step ??= indentOfLine(text, first).slice(indentOfLine(text, node.start).length) || undefined;
    }
    for (const { key, value } of node.entries) {
      if (isCollection(value) && !value.flow) {
        if (value.kind === 'map') seen.step ??= gap(key.start, value.start) || undefined;
        else seen.listStep ??= gap(key.start, value.start);
      }
      observe(text, value, seen);
    }
  }
}
