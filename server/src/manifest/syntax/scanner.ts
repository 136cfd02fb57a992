import { decodeFlow } from './decode';
import type { ScalarNode, ScalarStyle } from './tree';

export const enum Char {
  Tab = 9,
  LineFeed = 10,
  Return = 13,
  Space = 32,
  Bang = 33,
  DoubleQuote = 34,
  Hash = 35,
  Ampersand = 38,
  SingleQuote = 39,
  Star = 42,
  Comma = 44,
  Dash = 45,
  Colon = 58,
  Greater = 62,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  OpenBrace = 123,
  Bar = 124,
  CloseBrace = 125,
}

/** Thrown at text that is broken, or too rare to be worth a fast path. */
export const GIVE_UP = new Error('left to the tolerant parser');

const END = -1;
const NEVER_STARTS_PLAIN = new Set([...',[]{}#&*!|>\'"%@`'].map((char) => char.charCodeAt(0)));
const STARTS_PLAIN_UNLESS_ALONE = new Set([...'-?:'].map((char) => char.charCodeAt(0)));

function isFlowIndicator(char: number): boolean {
  return (
    char === Char.Comma ||
    char === Char.OpenBracket ||
    char === Char.CloseBracket ||
    char === Char.OpenBrace ||
    char === Char.CloseBrace
  );
}

/** The token level of the quick parser: white space, comments and flow scalars. */
export class Scanner {
  position = 0;
  lineStart = 0;

  constructor(readonly source: string) {}

  get column(): number {
    return this.position - this.lineStart;
  }

  get atEnd(): boolean {
    return this.position >= this.source.length;
  }

  charAt(offset: number): number {
    return offset < this.source.length ? this.source.charCodeAt(offset) : END;
  }

  peek(): number {
    return this.position < this.source.length ? this.source.charCodeAt(this.position) : END;
  }

  /** Whether `char` is next and stands alone, as the `-` of an item or the `:` of a key does. */
  atIndicator(char: Char): boolean {
    return this.peek() === char && this.charAt(this.position + 1) <= Char.Space;
  }

  skipBlanks(): void {
    for (let char = this.peek(); char === Char.Space || char === Char.Tab; char = this.peek()) this.position++;
  }

  /** Moves past white space and comments. Only flow style may be indented with tabs. */
  skipToContent(inFlow = false): void {
    const firstLine = this.lineStart;
    for (; ; this.position++) {
      const char = this.peek();
      if (char === Char.Space || char === Char.Return) continue;
      if (char === Char.LineFeed) this.lineStart = this.position + 1;
      else if (char === Char.Hash) {
        const newline = this.source.indexOf('\n', this.position);
        this.position = (newline < 0 ? this.source.length : newline) - 1;
      } else if (char !== Char.Tab) return;
      else if (!inFlow && (this.lineStart !== firstLine || this.position === 0)) throw GIVE_UP;
    }
  }

  /** Moves to the next content, which must be on a later line. */
  finishLine(): void {
    const line = this.lineStart;
    this.skipToContent();
    if (this.lineStart === line && !this.atEnd) throw GIVE_UP;
  }

  /** The name after `&` or `*`, or a tag. */
  word(): string {
    const start = this.position;
    while (this.peek() > Char.Space && !isFlowIndicator(this.peek())) this.position++;
    if (this.position === start) throw GIVE_UP;
    return this.source.slice(start, this.position);
  }

  quoted(): ScalarNode {
    const start = this.position;
    const quote = this.peek();
    let verbatim = true;
    for (this.position++; ; this.position++) {
      const char = this.peek();
      if (char === END) throw GIVE_UP;
      if (char === quote && (quote === Char.DoubleQuote || this.charAt(this.position + 1) !== quote)) break;
      if (char === quote || (char === Char.Backslash && quote === Char.DoubleQuote)) this.position++;
      else if (char !== Char.LineFeed) continue;
      verbatim = false;
      if (this.peek() === Char.LineFeed) this.lineStart = this.position + 1;
    }
    this.position++;
    return this.flowScalar(start, quote === Char.DoubleQuote ? 'double' : 'single', verbatim);
  }

  /** The first line of a plain scalar, which is all that a key may have. */
  plain(inFlow: boolean): ScalarNode {
    const start = this.position;
    const first = this.peek();
    const alone = this.charAt(start + 1) <= Char.Space;
    if (NEVER_STARTS_PLAIN.has(first) || (alone && STARTS_PLAIN_UNLESS_ALONE.has(first))) throw GIVE_UP;
    this.skipPlainLine(inFlow);
    if (this.position === start) throw GIVE_UP;
    return this.flowScalar(start, 'plain', true);
  }

  /** Extends a plain scalar over the lines that continue it. */
  continuePlain(first: ScalarNode, parentIndent: number, inFlow: boolean): ScalarNode {
    for (this.position = first.end; ;) {
      const { position, lineStart } = this;
      for (let char = this.peek(); char !== END && char <= Char.Space; char = this.peek()) {
        this.position++;
        if (char === Char.LineFeed) this.lineStart = this.position;
      }
      const next = this.position;
      if (this.lineStart !== lineStart && this.column > parentIndent && this.peek() !== Char.Hash) {
        if (!inFlow && this.charAt(this.lineStart + Math.max(parentIndent, 0)) === Char.Tab) throw GIVE_UP;
        this.skipPlainLine(inFlow);
      }
      if (this.position === next) {
        this.position = position;
        this.lineStart = lineStart;
        return position === first.end ? first : this.flowScalar(first.start, 'plain', false);
      }
    }
  }

  private skipPlainLine(inFlow: boolean): void {
    let end = this.position;
    for (let at = end; ; at++) {
      const char = this.charAt(at);
      if (char === Char.Space || char === Char.Tab) continue;
      if (char < Char.Space || (char === Char.Hash && at > end) || (inFlow && isFlowIndicator(char))) break;
      if (char === Char.Colon && this.charAt(at + 1) <= Char.Space) break;
      end = at + 1;
    }
    this.position = end;
  }

  private flowScalar(start: number, style: Exclude<ScalarStyle, 'literal' | 'folded'>, verbatim: boolean): ScalarNode {
    const end = this.position;
    const quote = style === 'plain' ? 0 : 1;
    let text = verbatim ? this.source.slice(start + quote, end - quote) : '';
    if (!verbatim && !decodeFlow(this.source, start + quote, end - quote, style, (piece) => (text += piece))) {
      throw GIVE_UP;
    }
    return { kind: 'scalar', start, end, style, text, indent: 0 };
  }
}
