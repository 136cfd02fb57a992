import { createTwoFilesPatch } from 'diff';
import { applyTextEdits } from '../../server/src/manifest/edit/edit';
import { ALL_TOPICS } from '../../server/src/service/catalogue';
import { project, relative, ROOT } from '../support/project';

const HEAD = `# Rules

Each example below is run by a test, and its marks and fixes are what Kubefit gives. \`npm run docs\` writes this page.

- **error**: the API server would refuse the object.
- **warning**: it will not work, or not as written.
- **information**: it works, but is deprecated or needs a switch on the cluster.

To change a severity or silence a finding, see [Configuration](configuration.md).
`;
const WIDEST_LINE = 110;

/** The files of a rule's example, each with its findings. */
export function runExample({ manual }) {
  const { service, files } = project(
    { 'main.yaml': manual.example, ...manual.files },
    manual.unreadable && { unreadable: manual.unreadable, warn: () => {} },
  );
  for (const release of manual.helmSays ? service.releases.around(`${ROOT}/Chart.yaml`) : []) {
    const runs = release.update();
    while (!runs.next({ is: 'failed', stdout: '', stderr: manual.helmSays }).done);
  }
  return [...files]
    .filter(([, text]) => text !== '')
    .map(([path, text]) => ({ path, text, findings: service.findings(path), lines: service.fileAt(path).lines }));
}

const shortened = (line) => (line.length > WIDEST_LINE ? `${line.slice(0, WIDEST_LINE)}…` : line);

function annotated({ text, findings, lines }) {
  return text
    .trimEnd()
    .split('\n')
    .flatMap((line, number) => {
      const marks = findings
        .filter(({ start }) => lines.positionAt(start).line === number)
        .map(({ start, end, message }) => {
          const column = Math.min(lines.positionAt(start).column, WIDEST_LINE);
          const width = Math.max(1, Math.min(end - start, shortened(line).length - column));
          return `${`${'#'.padEnd(column)}${'^'.repeat(column === 0 ? Math.max(1, width - 1) : width)}`}\n# ${message.replaceAll('\n', ' ')}`;
        });
      return [shortened(line), ...marks];
    })
    .join('\n');
}

function fixOf(findings) {
  const [change] = findings.flatMap((finding) => finding.fixes());
  if (!change) return [];
  const hunks = change.files.map(({ before = '', edits }) =>
    createTwoFilesPatch('', '', before, applyTextEdits(before, edits), '', '', { context: 0 })
      .split('\n')
      .filter((line) => /^[-+](?!--\s*$|\+\+\s*$)/.test(line))
      .map(shortened),
  );
  return [
    `Fix (${change.safety.replace('-', ' ')}): ${change.title}`,
    `\`\`\`diff\n${hunks.flat().join('\n')}\n\`\`\``,
  ];
}

function entry(rule) {
  const files = runExample(rule);
  const listing = files.map(
    (file) =>
      `${files.length > 1 || !file.path.endsWith('/main.yaml') ? `# ${relative(file.path)}\n` : ''}${annotated(file)}`,
  );
  const { summary, details } = rule.manual;
  return [
    `### ${rule.name}`,
    `**${rule.severity}** · ${summary}`,
    details ?? [],
    ...listing.map((text) => `\`\`\`yaml\n${text}\n\`\`\``),
    fixOf(files.flatMap(({ findings }) => findings)),
  ].flat();
}

export function rulesPage() {
  const topics = ALL_TOPICS.filter(({ rules }) => rules.length > 0);
  const index = topics.map(
    ({ title, rules }) => `| ${title} | ${rules.map(({ name }) => `[${name}](#${name})`).join(', ')} |`,
  );
  const sections = topics.flatMap(({ title, rules }) => [`## ${title}`, ...rules.flatMap(entry)]);
  return `${[HEAD.trimEnd(), ['| Topic | Rules |', '|---|---|', ...index].join('\n'), ...sections].join('\n\n')}\n`;
}
