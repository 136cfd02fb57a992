import { counted, figure } from '../../base/words';
import { print, printable, styled, type Line, type Style } from '../terminal';
import type { Placed, Summary } from './placed';

const STYLES: Readonly<Record<Placed['severity'], Style>> = { error: 'red', warning: 'yellow', information: 'blue' };
/** A minified file has one endless line, so an excerpt shows only this much around the finding. */
const CONTEXT = 80;

export function headline({ file, line, column, severity, rule, message }: Placed): Line {
  const where = styled('bold', `${file}:${line}:${column}:`);
  return [where, ' ', styled(STYLES[severity], `${severity}:`), ` ${message} `, styled('dim', `[${rule}]`)];
}

function excerpt({ lines, line, column, endLine, endColumn, severity }: Placed): Line[] {
  const source = lines?.textOf(line - 1);
  if (!source) return [];
  const start = column - 1;
  const end = Math.min(endLine === line ? endColumn - 1 : source.length, start + 2 * CONTEXT);
  const cut = (from: number, to: number): string => source.slice(from, to).replaceAll('\t', ' ');
  const before = start > CONTEXT ? `…${cut(start - CONTEXT, start)}` : cut(0, start);
  const after = cut(end, end + CONTEXT) + (source.length > end + CONTEXT ? '…' : '');
  const marked = cut(start, end);
  const gutter = (label: string): Line => styled('dim', `${label.padStart(Math.max(4, `${line}`.length))} |`);
  const marks = styled(STYLES[severity], '^'.repeat(Math.max(1, [...printable(marked)].length)));
  return [
    [gutter(`${line}`), ` ${before}${marked}${after}`],
    [gutter(''), ' '.repeat(1 + [...printable(before)].length), marks],
  ];
}

function describe(finding: Placed): Line[] {
  const { related, fix } = finding;
  const notes = related.map(({ file, line, message }) => `see ${file}:${line}: ${message}`);
  if (fix) notes.push(`${fix.safe ? 'fix' : 'unsafe fix'}: ${fix.title}`);
  return [headline(finding), ...excerpt(finding), ...notes.map((note) => `     = ${note}`), ''];
}

export function summarise(
  findings: readonly Placed[],
  { files, checked, skipped, releases, baselined, stale }: Summary,
): string {
  const counts = Object.keys(STYLES).flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count === 0 ? [] : [counted(count, severity === 'information' ? 'note' : severity)];
  });
  const safe = findings.filter(({ fix }) => fix?.safe).length;
  const unsafe = findings.filter(({ fix }) => fix?.safe === false).length;
  return [
    `Checked ${counted(checked, 'object')} in ${counted(files, 'file')}`,
    releases ? ` and ${counted(releases, 'rendered release')}` : '',
    skipped > 0 ? `, and skipped ${figure(skipped)} of other kinds` : '',
    `: ${counts.join(', ') || (baselined ? 'no new findings' : 'no findings')}.`,
    safe > 0 ? ` \`kubefit fix\` mends ${safe}${unsafe > 0 ? `, and ${unsafe} more with --unsafe` : ''}.` : '',
    safe === 0 && unsafe > 0 ? ` \`kubefit fix --unsafe\` mends ${unsafe}.` : '',
    baselined === undefined ? '' : ` The baseline hides ${figure(baselined)}.`,
    stale
      ? ` It lists ${counted(stale, 'finding')} that ${stale === 1 ? 'is' : 'are'} gone; --write-baseline brings it up to date.`
      : '',
  ].join('');
}

export function printText(findings: readonly Placed[], summary: Summary): void {
  for (const finding of findings) print(...describe(finding));
  print(summarise(findings, summary));
}
