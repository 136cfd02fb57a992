import { VERDICT_MARKS, plainText, type Block, type Line, type Story } from '../../features/fit/story';
import type { Verdict } from '../../fit/answer';
import type { FitResult } from '../../service/fitting';
import { paint, printable, type Style } from '../terminal';

const COLOURS: Readonly<Record<Verdict, Style>> = {
  fits: 'green',
  'does-not-fit': 'red',
  error: 'red',
  unknown: 'yellow',
};

function safe(text: string): string {
  return printable(text.replace(/[\t\n]+/g, ' '));
}

function painted(line: Line, strong: Style = 'bold'): string {
  return line
    .map((run) =>
      typeof run === 'string'
        ? safe(run)
        : 'code' in run
          ? paint('cyan', safe(run.code))
          : paint(strong, safe(run.strong)),
    )
    .join('');
}

function tableLines(rows: readonly (readonly Line[])[]): string[] {
  const width = (cell: Line | undefined): number => safe(plainText(cell ?? [])).length;
  return rows.map((row) =>
    row
      .map((cell, i) => {
        const gap = ' '.repeat(Math.max(...rows.map((other) => width(other[i]))) - width(cell));
        return i === 0 ? `  ${painted(cell)}${gap}` : gap + painted(cell);
      })
      .join('   ')
      .trimEnd(),
  );
}

function blockLines(block: Block): string[] {
  if (block.kind === 'table') return tableLines([block.head, ...block.rows]);
  return (block.kind === 'list' ? block.items : [block.line]).map((line) => painted(line));
}

export function formatFit(file: string, { line, kind, namespace, name }: FitResult, story: Story): string {
  const colour = COLOURS[story.verdict];
  const title = `${kind} ${namespace !== null && name !== null ? `${namespace}/` : ''}${name ?? ''}`.trim();
  const body = [
    `${paint(colour, VERDICT_MARKS[story.verdict])} ${painted(story.headline, colour)}`,
    ...story.evidence.flatMap(blockLines).map((text) => `  ${text}`),
    ...story.smallPrint.map((note) => `  ${paint('dim', safe(plainText(note)))}`),
  ];
  return [`${safe(file)}:${line}  ${paint('bold', safe(title))}`, ...body.map((text) => `  ${text}`)].join('\n');
}
