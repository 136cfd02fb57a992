import type { FitResult } from '../../service/fitting';
import { type Block, type Line, plainText, type Story, VERDICT_MARKS } from '../../wording/story';
import { type Line as Printed, printable, type Style, styled } from '../terminal';

const COLOURS: Readonly<Record<keyof typeof VERDICT_MARKS, Style>> = {
  'order-dependent': 'yellow',
  fits: 'green',
  'does-not-fit': 'red',
  error: 'red',
  unknown: 'yellow',
};

function oneLine(text: string): string {
  return text.replace(/[\t\n]+/g, ' ');
}

function painted(line: Line, strong: Style = 'bold'): Printed {
  return line.map((run) =>
    typeof run === 'string'
      ? oneLine(run)
      : 'code' in run
        ? styled('cyan', oneLine(run.code))
        : styled(strong, oneLine(run.strong)),
  );
}

function tableLines(rows: readonly (readonly Line[])[]): Printed[] {
  const width = (cell: Line | undefined): number => printable(oneLine(plainText(cell ?? []))).length;
  const gap = (row: readonly Line[], i: number): string =>
    ' '.repeat(Math.max(...rows.map((other) => width(other[i]))) - width(row[i]));
  return rows.map((row) =>
    row
      .slice(0, row.findLastIndex((cell) => width(cell) > 0) + 1)
      .map((cell, i) => [i === 1 ? gap(row, 0) : '', i === 0 ? '  ' : `   ${gap(row, i)}`, painted(cell)]),
  );
}

function blockLines(block: Block): Printed[] {
  if (block.kind === 'table') return tableLines([block.head, ...block.rows]);
  return (block.kind === 'list' ? block.items : [block.line]).map((line) => painted(line));
}

/** `isSpaced` puts an empty line between the blocks. */
export function storyLines(story: Story<keyof typeof COLOURS>, isSpaced = false): Printed[] {
  const colour = COLOURS[story.verdict];
  const notes = story.smallPrint.map((note) => styled('dim', oneLine(plainText(note))));
  return [
    [styled(colour, VERDICT_MARKS[story.verdict]), ' ', painted(story.headline, colour)],
    ...[...story.evidence.map(blockLines), notes].flatMap((lines, i) => [
      ...(isSpaced && i > 0 && lines.length > 0 ? [''] : []),
      ...lines.map((text) => ['  ', text]),
    ]),
  ];
}

export function formatFit(
  file: string | undefined,
  { line, kind, namespace, name }: FitResult,
  story: Story,
  release?: string,
): Printed[] {
  const title = `${kind} ${namespace !== null && name !== null ? `${namespace}/` : ''}${name ?? ''}`.trim();
  return [
    [
      file === undefined ? '' : `${file}:${line}  `,
      styled('bold', oneLine(title)),
      release ? oneLine(` in release ${release}`) : '',
    ],
    ...storyLines(story).map((text) => ['  ', text]),
  ];
}
