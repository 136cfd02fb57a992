import { decodeBlock, decodeFlow, isBlockStyle, type Sink } from './decode';
import type { ScalarNode, Span } from './tree';

/** Translates between offsets in a scalar's text and in the source that spells it, in every style. */
export class OffsetMap {
  /** For each UTF-16 unit of the text, the source it came from. An escape or a fold is one stretch. */
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly contentStart: number;

  constructor(source: string, node: ScalarNode) {
    const sink: Sink = (text, start, end) => {
      const verbatim = end - start === text.length && source.startsWith(text, start);
      for (let i = 0; i < text.length; i++) {
        this.starts.push(verbatim ? start + i : start);
        this.ends.push(verbatim ? start + i + 1 : end);
      }
    };
    if (isBlockStyle(node.style)) {
      this.contentStart = node.end;
      decodeBlock(source, node.start, node.indent, sink);
    } else {
      const quoted = node.style !== 'plain';
      const closed = quoted && node.end - node.start > 1 && source[node.end - 1] === source[node.start];
      this.contentStart = node.start + (quoted ? 1 : 0);
      decodeFlow(source, this.contentStart, node.end - (closed ? 1 : 0), node.style, sink);
    }
  }

  /** An empty span stays empty, and sits right after the character before it. */
  toSource({ start, end }: Span): Span {
    const last = this.ends[Math.min(end, this.ends.length) - 1] ?? this.starts[0] ?? this.contentStart;
    return { start: start < end ? (this.starts[start] ?? last) : last, end: last };
  }

  /** The offset in the text of a cursor at `sourceOffset`. */
  toText(sourceOffset: number): number {
    const index = this.ends.findIndex((end) => end > sourceOffset);
    return index < 0 ? this.ends.length : index;
  }
}
