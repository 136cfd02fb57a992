import type { Block, Story } from '../../wording/story';
import { inline, Markdown, paragraphs, table } from '../markdown';

function lines(items: readonly Markdown[]): Markdown {
  return new Markdown(items.map(({ source }) => source).join('  \n'));
}

function blockOf(block: Block): Markdown {
  if (block.kind === 'table') return table(block.head, block.rows, 'right');
  return block.kind === 'text' ? inline(block.line) : lines(block.items.map((item) => inline(item)));
}

export function markdownOf({ headline, evidence, smallPrint }: Story<unknown>): Markdown {
  const notes = smallPrint.map((line) => new Markdown(`_${inline(line).source.trim()}_`));
  return paragraphs(inline(headline), ...evidence.map(blockOf), lines(notes));
}
