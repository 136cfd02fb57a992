import type { Placed, Summary } from './placed';

export function formatJson(findings: readonly Placed[], summary: Summary): string {
  const plain = findings.map(({ lines: _, fix, ...rest }) => ({
    ...rest,
    fix: fix ? (fix.safe ? 'safe' : 'unsafe') : null,
  }));
  return JSON.stringify({ findings: plain, summary }, null, 2);
}
