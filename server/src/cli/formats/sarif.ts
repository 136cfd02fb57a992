import { packageVersion } from '../../host/nodeHost';
import { ALL_RULES } from '../../service/catalogue';
import type { Placed, Position } from './placed';

const LEVELS = { error: 'error', warning: 'warning', information: 'note' } as const;

function physicalLocation({ file, line, column, endLine, endColumn }: Position): object {
  return {
    artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/') },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
}

/** SARIF reserves braces for placeholders. */
const messageOf = (text: string): object => ({ text: text.replace(/\{(\d+)\}/g, '{{$1}}') });

export function formatSarif(findings: readonly Placed[]): string {
  const used = ALL_RULES.filter(({ name }) => findings.some(({ rule }) => rule === name));
  const rules = used.map(({ name, severity, manual: { summary, details = summary } }) => ({
    id: name,
    shortDescription: { text: summary },
    help: { text: details, markdown: details },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: used.findIndex(({ name }) => name === finding.rule),
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [{ physicalLocation: physicalLocation(finding) }],
    relatedLocations: finding.related.map((other, id) => ({
      id,
      physicalLocation: physicalLocation(other),
      message: messageOf(other.message),
    })),
  }));
  const run = {
    tool: { driver: { name: 'Kubefit', version: packageVersion(), rules } },
    columnKind: 'utf16CodeUnits',
    results,
  };
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] },
    null,
    2,
  );
}
