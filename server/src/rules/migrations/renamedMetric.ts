import { cached, countLeading } from '../../base/collections';
import type { Field } from '../../kube/field';
import { hasReached } from '../../kube/releases';
import type { ManifestDocument } from '../../manifest/document';
import type { Rule } from '../rule';

const NEW_NAMES: Readonly<Record<string, string>> = {
  volume_operation_total_errors: 'volume_operation_errors_total',
  etcd_bookmark_counts: 'etcd_bookmark_total',
};
const OLD_NAMES = Object.keys(NEW_NAMES);
/** In a dashboard's JSON, a name may follow an escaped line break. */
const OLD_NAME = new RegExp(`(?:(?<![\\w:])|(?<=\\\\[nrt]))(?:${OLD_NAMES.join('|')})(?![\\w:])`, 'g');

const QUERY_KEY = /^[ -]*"?(expr|expression|query|definition)"?\s*:/;
const PROSE_FILE = /\.(md|txt|rst|html)$|^(readme|notes|changelog)$/i;

export const renamedMetric: Rule = {
  name: 'renamed-metric',
  severity: 'warning',
  evidence: 'value',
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
    if (!OLD_NAMES.some((name) => document.text.includes(name)) || !hasReached(context.target.release, '1.36')) return;
    for (const field of queriesIn(document)) {
      const text = document.textOf(field.path) ?? '';
      const file = new QueryText(text);
      for (const { 0: old, index: start } of text.matchAll(OLD_NAME)) {
        const [name = '', end] = [NEW_NAMES[old], start + old.length];
        const isRule = field.key === 'expr';
        if (isRule ? text.includes(name) : file.isInQueryAround(start, name)) continue;
        // With the new name for the one that it records, a rule would read its own output.
        const record = isRule ? field.parent?.get('record').string : file.recordAround(start);
        if (!file.isQueried(start) || record === name) continue;
        const isQuery = isRule || file.isUnderQueryKey(start);
        context.report(field, `1.36 renames \`${old}\` to \`${name}\`, so this query gets no new data.`, {
          inString: { start, end },
          deprecated: true,
          fixes: [
            {
              title: `Change to ${name}${isQuery ? '' : ' (this text may be no query)'}`,
              safety: isQuery ? 'safe' : 'unsafe',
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

const LINE_START = /^|(?<=\n)/g;
const KEY = /"\w+"\s*:|^[ -]*\w+:(?=\s)/gm;
const ITEM = /- record:|-(?<=\n[^\S\n]*-) /g;
/** Up to the `#` of a line's comment. */
const COMMENT = /(?<=^|\n)(?:[^"'\n]*?[^\S\n])?#/g;

/** A query, or a file of them held as text. It is searched once for each pattern, however many names it has. */
class QueryText {
  private readonly matches = new Map<RegExp | string, RegExpExecArray[]>();

  constructor(private readonly text: string) {}

  /** Not in a comment, and not the name that a rule records, which keeps old queries working. */
  isQueried(offset: number): boolean {
    const line = this.around(LINE_START, offset + 1)[0]?.index ?? 0;
    const [comment] = this.around(COMMENT, offset);
    if (comment?.index === line && line + comment[0].length <= offset) return false;
    return !/\brecord"?:\s*["']?$/.test(this.text.slice(Math.max(line, offset - 100), offset));
  }

  isUnderQueryKey(offset: number): boolean {
    return QUERY_KEY.test(this.around(KEY, offset)[0]?.[0] ?? '');
  }

  /** The name that the rule at `offset` records. */
  recordAround(offset: number): string | undefined {
    const [item] = this.around(ITEM, offset);
    return item && /^- record:\s*["']?([\w:]+)/.exec(this.text.slice(item.index, offset))?.[1];
  }

  /** Whether `name` stands between the key before `offset` and the next one, in JSON or YAML. */
  isInQueryAround(offset: number, name: string): boolean {
    const [key, nextKey] = this.around(KEY, offset);
    const [, found] = this.around(name, key?.index ?? 0);
    return found !== undefined && found.index < (nextKey?.index ?? Infinity);
  }

  /** The last match that starts before `offset`, and the one after it. */
  private around(pattern: RegExp | string, offset: number): (RegExpExecArray | undefined)[] {
    const all = cached(this.matches, pattern, () => [
      ...this.text.matchAll(new RegExp(pattern, typeof pattern === 'string' ? 'g' : pattern.flags)),
    ]);
    const count = countLeading(all, ({ index }) => index < offset);
    return [all[count - 1], all[count]];
  }
}
