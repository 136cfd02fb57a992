import { blockIndent, decodeBlock } from './decode';
import { Char, GIVE_UP, Scanner } from './scanner';
import {
  ANCHOR_NAME,
  MAX_DEPTH,
  emptyScalar,
  type Entry,
  type ListNode,
  type MapNode,
  type Node,
  type ScalarNode,
} from './tree';

/**
 * Parses well-formed YAML and JSON many times faster than the library, and is as lenient as kubectl about the
 * indentation of flow and quoted text. Gives `undefined` for broken or exotic text.
 */
export function parseQuickly(source: string): Node | undefined {
  try {
    return new QuickParser(source).document();
  } catch (error) {
    if (error === GIVE_UP) return undefined;
    throw error;
  }
}

export class TooDeep extends Error {
  constructor(readonly offset: number) {
    super('nested too deeply');
  }
}

/** What a block value follows on its line, which decides what may start there. */
type Owner = 'key' | 'dash';

class QuickParser extends Scanner {
  private readonly anchors = new Map<string, Node>();
  private depth = 0;

  document(): Node {
    if (this.source.startsWith('---') || this.source.includes('\n---')) throw GIVE_UP;
    const root = this.blockValue(-1, 'dash');
    if (!this.atEnd) throw GIVE_UP;
    return root;
  }

  /** Leaves the position at the next content after the value. */
  private blockValue(parentIndent: number, owner: Owner): Node {
    const { position: after, lineStart: ownerLine } = this;
    this.skipToContent();
    const indent = this.column;
    const sameLine = this.lineStart === ownerLine;
    const dash = this.atIndicator(Char.Dash);
    const flushList = dash && owner === 'key' && indent === parentIndent;
    if (this.atEnd || (!sameLine && indent <= parentIndent && !flushList)) return emptyScalar(after);

    const mayOpenBlock = !sameLine || owner === 'dash';
    const char = this.peek();
    if (char === Char.Ampersand || char === Char.Bang) {
      // Read as after a key, so that `&a key: value`, where the anchor is the key's, is given up.
      return this.decorated(() => {
        const node = this.blockValue(parentIndent, 'key');
        if (owner === 'dash' && node.kind === 'list' && !node.flow && this.columnOf(node) <= parentIndent)
          throw GIVE_UP;
        return node;
      });
    }
    if (char === Char.Bar || char === Char.Greater) return this.blockScalar(parentIndent);
    if (dash) {
      if (!mayOpenBlock) throw GIVE_UP;
      return this.blockList(indent);
    }
    const line = this.lineStart;
    let node = this.inlineNode(false);
    this.skipBlanks();
    if (this.atIndicator(Char.Colon)) {
      if (!mayOpenBlock || node.kind !== 'scalar' || this.lineStart !== line) throw GIVE_UP;
      return this.blockMap(indent, node);
    }
    if (node.kind === 'scalar' && node.style === 'plain') node = this.continuePlain(node, parentIndent, false);
    this.finishLine();
    return node;
  }

  private blockMap(indent: number, firstKey: ScalarNode): MapNode {
    this.descend();
    const entries: Entry[] = [];
    for (let key: Node = firstKey; ;) {
      this.position++;
      const value = this.blockValue(indent, 'key');
      entries.push({ key, value });
      if (this.atEnd || this.column < indent) {
        this.depth--;
        return { kind: 'map', start: firstKey.start, end: value.end, flow: false, entries };
      }
      if (this.column > indent) throw GIVE_UP;
      const line = this.lineStart;
      key = this.inlineNode(false);
      this.skipBlanks();
      if (key.kind !== 'scalar' || this.lineStart !== line || !this.atIndicator(Char.Colon)) throw GIVE_UP;
    }
  }

  private blockList(indent: number): ListNode {
    this.descend();
    const start = this.position;
    const items: Node[] = [];
    const dashes: number[] = [];
    for (;;) {
      dashes.push(this.position++);
      const item = this.blockValue(indent, 'dash');
      items.push(item);
      if (this.column === indent && this.atIndicator(Char.Dash)) continue;
      if (!this.atEnd && this.column > indent) throw GIVE_UP;
      this.depth--;
      return { kind: 'list', start, end: item.end, flow: false, items, dashes };
    }
  }

  private blockScalar(parentIndent: number): ScalarNode {
    const start = this.position;
    const header = /[|>](?:[-+][1-9]?|[1-9][-+]?)?[ \t]*(?:#.*)?(?:\r?\n|$)/y;
    header.lastIndex = start;
    if (!header.test(this.source)) throw GIVE_UP;
    const style = this.peek() === Char.Bar ? 'literal' : 'folded';
    const indent = blockIndent(this.source, start, parentIndent);
    let text = '';
    const end = decodeBlock(this.source, start, indent, (piece) => (text += piece));
    this.position = end;
    this.finishLine();
    return { kind: 'scalar', start, end, style, text, indent };
  }

  private inlineNode(inFlow: boolean): Node {
    switch (this.peek()) {
      case Char.DoubleQuote:
      case Char.SingleQuote:
        return this.quoted();
      case Char.OpenBracket:
        return this.flowList();
      case Char.OpenBrace:
        return this.flowMap();
      case Char.Star: {
        const start = this.position++;
        const target = this.anchors.get(this.word());
        if (!target) throw GIVE_UP;
        return { kind: 'alias', start, end: this.position, target };
      }
      default:
        return this.plain(inFlow);
    }
  }

  private flowValue(): Node {
    const after = this.position;
    this.skipToContent(true);
    const char = this.peek();
    if (char === Char.Comma || char === Char.CloseBrace) return emptyScalar(after);
    if (char === Char.Ampersand || char === Char.Bang) return this.decorated(() => this.flowValue());
    let node = this.inlineNode(true);
    if (node.kind === 'scalar' && node.style === 'plain') node = this.continuePlain(node, -1, true);
    this.skipToContent(true);
    return node;
  }

  private flowList(): ListNode {
    const start = this.position;
    const items: Node[] = [];
    this.eachFlowMember(Char.CloseBracket, () => {
      const item = this.flowValue();
      items.push(this.peek() === Char.Colon ? this.flowPair(item) : item);
    });
    return { kind: 'list', start, end: this.position, flow: true, items, dashes: [] };
  }

  /** `[name: a]` holds a map of one entry. */
  private flowPair(key: Node): MapNode {
    const entry = this.flowEntry(key);
    return { kind: 'map', start: key.start, end: entry.value.end, flow: true, entries: [entry] };
  }

  private flowMap(): MapNode {
    const start = this.position;
    const entries: Entry[] = [];
    this.eachFlowMember(Char.CloseBrace, () => entries.push(this.flowEntry(this.flowValue())));
    return { kind: 'map', start, end: this.position, flow: true, entries };
  }

  private flowEntry(key: Node): Entry {
    if (key.kind !== 'scalar' || key.start < this.lineStart) throw GIVE_UP;
    if (this.peek() !== Char.Colon) return { key, value: emptyScalar(key.end) };
    this.position++;
    return { key, value: this.flowValue() };
  }

  private eachFlowMember(closer: Char, read: () => void): void {
    this.descend();
    do {
      this.position++;
      this.skipToContent(true);
      if (this.peek() === Char.Comma) throw GIVE_UP;
      if (this.peek() !== closer) read();
    } while (this.peek() === Char.Comma);
    if (this.peek() !== closer) throw GIVE_UP;
    this.position++;
    this.depth--;
  }

  private decorated(read: () => Node): Node {
    this.descend();
    const word = this.word();
    const isAnchor = word.startsWith('&');
    if (isAnchor && !ANCHOR_NAME.test(word.slice(1))) throw GIVE_UP;
    // An alias inside its own anchor must not find an earlier node of that name.
    if (isAnchor) this.anchors.delete(word.slice(1));
    const node = read();
    if (node.kind === 'alias' || (isAnchor ? node.anchor : node.tag) !== undefined) throw GIVE_UP;
    if (isAnchor) node.anchor = word.slice(1);
    else node.tag = word;
    // If the name was used again inside the node, that later use wins.
    if (isAnchor && !this.anchors.has(word.slice(1))) this.anchors.set(word.slice(1), node);
    this.depth--;
    return node;
  }

  private columnOf(node: Node): number {
    return node.start - this.source.lastIndexOf('\n', node.start) - 1;
  }

  private descend(): void {
    if (++this.depth > MAX_DEPTH) throw new TooDeep(this.position);
  }
}
