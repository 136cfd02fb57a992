import { cached, countLeading } from '../base/collections';
import { commentsIn, lineForComment, withoutLabel } from '../manifest/comments';
import type { ManifestDocument } from '../manifest/document';
import type { TextEdit } from '../manifest/edit/edit';
import { documentsInString, outermost } from '../manifest/embedded';
import type { ManifestFile } from '../manifest/file';
import { inlinePatchesOf } from '../workspace/kustomize/patchViews';

export type Reach = 'line' | 'document' | 'file';

const MARK = 'kubefit-ignore';
/** `# kubefit-ignore: a, b -- reason`, with `-document` or `-file` for a wider reach, and no names for all rules. */
const DIRECTIVE = /#\s*kubefit-ignore(?:-(document|file))?(?:\s*:((?:(?!\s--|#).)*)|(?=\s|$))/g;

interface Suppression {
  readonly rules: readonly string[];
  readonly start: number;
  readonly end: number;
}

/** Tells whether a comment silences a rule at an offset of the file. */
export function suppressionsOf(file: ManifestFile): (rule: string, offset: number) => boolean {
  const documents = file.text.includes(MARK) ? file.documents.filter(({ text }) => text.includes(MARK)) : [];
  const suppressions = documents.flatMap((document) => readSuppressions(file, document));
  // For each rule, or for '' if a comment names none: where each stretch starts, and how far those up to it reach.
  const byRule = new Map<string, { start: number; reach: number }[]>();
  for (const { rules, start, end } of suppressions.sort((a, b) => a.start - b.start)) {
    for (const rule of rules.length > 0 ? rules : ['']) {
      const stretches = cached(byRule, rule, () => []);
      stretches.push({ start, reach: Math.max(end, stretches.at(-1)?.reach ?? 0) });
    }
  }
  return (rule, offset) =>
    [byRule.get(rule) ?? [], byRule.get('') ?? []].some(
      (stretches) => offset < (stretches[countLeading(stretches, ({ start }) => start <= offset) - 1]?.reach ?? 0),
    );
}

function readSuppressions(file: ManifestFile, document: ManifestDocument): Suppression[] {
  const inline = inlinePatchesOf(document).flatMap((patch) => documentsInString(patch.document, patch.field));
  return [document, ...inline].flatMap((each) => suppressionsIn(file, each));
}

function suppressionsIn(file: ManifestFile, document: ManifestDocument): Suppression[] {
  return commentsIn(document).flatMap(({ text, about }) =>
    [...text.matchAll(DIRECTIVE)].flatMap(([, reach, names = '']) => {
      // The line that it was about is gone.
      if (!reach && withoutLabel(text) !== text) return [];
      const rules = names.split(/[\s,]+/).filter(Boolean);
      if (reach === 'file') return { rules, start: 0, end: Infinity };
      const outer = outermost(document, reach === 'document' ? { start: 0, end: document.text.length } : about);
      const base = file.startOf(outer.document) ?? 0;
      return { rules, start: base + outer.span.start, end: base + outer.span.end };
    }),
  );
}

/** The comment that silences `rule` at an offset of `document`, in the file's offsets. JSON has no comments. */
export function suppressionEdit(
  file: ManifestFile,
  document: ManifestDocument,
  offset: number,
  rule: string,
  reach: Reach,
): TextEdit | undefined {
  if (/^\s*\{\s*"/.test(document.text)) return undefined;
  const target = reach === 'file' ? (file.documents[0] ?? document) : document;
  const line = reach === 'line' ? lineForComment(document, offset) : 0;
  const indent = reach === 'line' ? (/^ */.exec(document.text.slice(line))?.[0] ?? '') : '';
  const start = (file.startOf(target) ?? 0) + line;
  const comment = `${indent}# ${MARK}${reach === 'line' ? '' : `-${reach}`}: ${rule}`;
  return { start, end: start, text: comment + (file.text.includes('\r\n') ? '\r\n' : '\n') };
}
