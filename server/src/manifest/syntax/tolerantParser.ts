import type * as Yaml from 'yaml';
import type { ReadProblem } from '../problem';
import { blockIndent } from './decode';
import { TooDeep } from './quickParser';
import { crowdedSeparator, describeSyntaxError } from './syntaxErrors';
import { ANCHOR_NAME, MAX_DEPTH, emptyScalar, type Entry, type Node, type ScalarNode, type ScalarStyle } from './tree';

const STYLES: Readonly<Record<string, ScalarStyle>> = {
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
  BLOCK_LITERAL: 'literal',
  BLOCK_FOLDED: 'folded',
};

/** Parses anything, recovering what it can. Only the first error is kept: the others follow from it. */
export function parseTolerantly(source: string): { root: Node; problem?: ReadProblem } {
  // Loaded on first use: most manifests never need it.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const yaml = require('yaml') as typeof Yaml;
  // kubectl reads no further than an end-of-document mark.
  const readable = source.slice(0, /^\.\.\.(?=\s|$)/m.exec(source)?.index);
  const parsed = yaml.parseDocument(readable, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  const converter = new Converter(yaml, source);
  const root = converter.convert(parsed.contents, 0, 0);
  const [error] = parsed.errors.sort((a, b) => a.pos[0] - b.pos[0]);
  return {
    root,
    problem: crowdedSeparator(source) ?? (error ? describeSyntaxError(source, root, error) : converter.problem),
  };
}

class Converter {
  problem: ReadProblem | undefined;
  private readonly anchors = new Map<string, Node>();

  constructor(
    private readonly yaml: typeof Yaml,
    private readonly source: string,
  ) {}

  convert(from: unknown, fallbackOffset: number, depth: number): Node {
    if (depth > MAX_DEPTH) throw new TooDeep(fallbackOffset);
    if (this.yaml.isPair(from)) {
      const entry = this.entry(from, fallbackOffset, depth);
      return { kind: 'map', start: entry.key.start, end: entry.value.end, flow: true, entries: [entry] };
    }
    if (!this.yaml.isNode(from) || !from.range) return emptyScalar(fallbackOffset);
    const [start, end] = from.range;
    if (this.yaml.isAlias(from)) return this.alias(from.source, start, end);
    if (from.anchor) this.anchors.delete(from.anchor);
    const node = this.yaml.isScalar(from)
      ? this.scalar(from, start, end)
      : this.collection(from, start, end, depth + 1);
    if (from.tag) node.tag = from.tag.replace('tag:yaml.org,2002:', '!!');
    if (from.anchor) this.anchor(from.anchor, node);
    return node;
  }

  private anchor(name: string, node: Node): void {
    node.anchor = name;
    if (!this.anchors.has(name)) this.anchors.set(name, node);
    const start = this.source.lastIndexOf(`&${name}`, node.start);
    const message = 'An anchor name has only letters, digits, `-` and `_`. If this is text, quote it.';
    if (!ANCHOR_NAME.test(name)) this.problem ??= { kind: 'syntax', start, end: start + name.length + 1, message };
  }

  private alias(name: string, start: number, end: number): Node {
    const target = this.anchors.get(name);
    const message = `No anchor \`&${name}\` is complete above this alias in the same document. If this is text, quote it.`;
    if (!target) this.problem ??= { kind: 'syntax', start, end, message };
    return { kind: 'alias', start, end, target };
  }

  private scalar(from: Yaml.Scalar, start: number, end: number): ScalarNode {
    const style = STYLES[from.type ?? ''] ?? 'plain';
    const text = from.source ?? '';
    if (style === 'plain' && start === end) return emptyScalar(this.endOfContentBefore(start));
    if (style !== 'literal' && style !== 'folded') return { kind: 'scalar', start, end, style, text, indent: 0 };
    const indent = blockIndent(this.source, start, 0);
    return { kind: 'scalar', start, end: this.endOfContentBefore(end), style, text, indent };
  }

  private collection(from: Yaml.YAMLMap | Yaml.YAMLSeq, start: number, end: number, depth: number): Node {
    const flow = from.flow === true;
    if (this.yaml.isMap(from)) {
      const entries = from.items.map((pair) => this.entry(pair, start, depth));
      return { kind: 'map', start, end: flow ? end : (entries.at(-1)?.value.end ?? end), flow, entries };
    }
    const items = from.items.map((item) => this.convert(item, start, depth));
    const dashes = flow ? [] : items.map((item, i) => this.dashAfter(items[i - 1]?.end ?? start, item.start));
    return { kind: 'list', start, end: flow ? end : (items.at(-1)?.end ?? end), flow, items, dashes };
  }

  private entry(pair: Yaml.Pair, fallbackOffset: number, depth: number): Entry {
    const key = this.convert(pair.key, fallbackOffset, depth);
    return { key, value: this.convert(pair.value, key.end, depth) };
  }

  private dashAfter(from: number, limit: number): number {
    const between = this.source.slice(from, limit).replace(/#.*/g, (comment) => ' '.repeat(comment.length));
    return from + Math.max(between.indexOf('-'), 0);
  }

  private endOfContentBefore(offset: number): number {
    let end = offset;
    while (end > 0 && /\s/.test(this.source.charAt(end - 1))) end--;
    return end;
  }
}
