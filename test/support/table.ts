/** Markdown, with the keys as headings. */
export function markdownTable(rows) {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const cells = rows.map((row) => headings.map((heading) => String(row[heading] ?? '')));
  const widths = headings.map((heading, i) => Math.max(3, heading.length, ...cells.map((row) => row[i]?.length ?? 0)));
  return [headings, widths.map((width) => '-'.repeat(width)), ...cells]
    .map((row) => `| ${row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join(' | ')} |`)
    .join('\n');
}
