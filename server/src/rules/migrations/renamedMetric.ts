import type { Field } from '../../kube/field';
import type { ManifestDocument } from '../../manifest/document';
import type { Rule } from '../rule';

const NEW_NAMES: Readonly<Record<string, string>> = {
  volume_operation_total_errors: 'volume_operation_errors_total',
  etcd_bookmark_counts: 'etcd_bookmark_total',
};
const OLD_NAMES = Object.keys(NEW_NAMES);
/** In a dashboard's JSON, a name may follow an escaped line break. */
const OLD_NAME = new RegExp(`(?:(?<![\\w:])|(?<=\\\\[nrt]))(?:${OLD_NAMES.join('|')})(?![\\w:])`, 'g');

const PROSE_FILE = /\.(md|txt|rst|html)$|^(readme|notes|changelog)$/i;

export const renamedMetric: Rule = {
  name: 'renamed-metric',
  severity: 'warning',
  standsAlone: true,
  manual: {
    summary: 'A query for a metric that 1.36 has renamed.',
    details:
      'It reads PrometheusRule objects, Prometheus rule files, and dashboards and rules held in ConfigMaps. A query that asks for both names is left alone.',
    example: `groups:
  - name: storage
    rules:
      - alert: VolumeErrors
        expr: rate(volume_operation_total_errors[5m]) > 0
`,
  },
  checkDocument(document, context) {
    if (!OLD_NAMES.some((name) => document.text.includes(name))) return;
    for (const field of queriesIn(document)) {
      const text = document.textOf(field.path) ?? '';
      for (const { 0: old, index: start } of text.matchAll(OLD_NAME)) {
        const [name = '', end] = [NEW_NAMES[old], start + old.length];
        if ((field.key === 'expr' ? text : queryAround(text, start)).includes(name)) continue;
        if (!isQueried(text, start) || recordOf(field, text, start) === name) continue;
        context.report(field, `1.36 renames \`${old}\` to \`${name}\`, so this query gets no new data.`, {
          inString: { start, end },
          deprecated: true,
          fixes: [
            {
              title: `Change to ${name}`,
              safety: 'safe',
              edits: [{ op: 'splice', path: field.path, start, end, text: name }],
            },
          ],
        });
      }
    }
  },
};

function queriesIn({ root, objects }: ManifestDocument): Field[] {
  const expressions = [root, ...objects.map((object) => object.root.get('spec'))].flatMap((holder) =>
    holder.select('groups', '*', 'rules', '*', 'expr'),
  );
  const configMaps = objects.filter(({ apiVersion, kind }) => apiVersion === 'v1' && kind === 'ConfigMap');
  const files = configMaps.flatMap((object) => object.root.select('data', '*'));
  return [...expressions, ...files.filter(({ key }) => !PROSE_FILE.test(String(key)))];
}

/** Not in a comment, and not the name that a rule records, which keeps old queries working. */
function isQueried(text: string, offset: number): boolean {
  const before = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
  return !/^\s*#|^[^"']*\s#|\brecord"?:\s*["']?$/.test(before);
}

/** The name that the rule of a query records. With the new name for it, the rule would read its own output. */
function recordOf(field: Field, text: string, offset: number): string | undefined {
  if (field.key === 'expr') return field.parent?.get('record').string;
  const rule = text.slice(Math.max(text.lastIndexOf('- record:', offset), 0), offset);
  return /^- record:\s*["']?([\w:]+)(?![^]*\n\s*- )/.exec(rule)?.[1];
}

/** In a file held as text: from the key before `offset` to the next one, in JSON or YAML. */
function queryAround(text: string, offset: number): string {
  const keys = [...text.matchAll(/"\w+"\s*:|^[ -]*\w+:(?=\s)/gm)].map(({ index }) => index);
  return text.slice(
    keys.findLast((key) => key < offset),
    keys.find((key) => key > offset),
  );
}
