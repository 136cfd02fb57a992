import { applyTextEdits, type TextEdit } from '../manifest/edit/edit';
import type { ManifestFile } from '../manifest/file';
import type { Change } from './changes';
import type { Finding } from './findings';

export interface FixedFile {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

export interface FixOutcome {
  readonly files: readonly FixedFile[];
  readonly applied: readonly { readonly path: string; readonly rule: string; readonly change: Change }[];
  /** False if the fixes undid each other, or never ran out. That is a bug in a rule. */
  readonly converged: boolean;
}

/** The workspace that is being fixed. `setText` changes it in memory only. */
export interface FixTarget {
  fileAt(path: string): ManifestFile | undefined;
  findings(path: string): readonly Finding[];
  setText(path: string, text: string): void;
}

const MAX_ROUNDS = 2000;

/**
 * Applies fixes until none is left. A round takes one fix for each document, since two fixes that do not overlap
 * may still clash, and unchanged documents cost nothing to check again. Only `paths` are ever changed.
 */
export function fixAll(target: FixTarget, paths: readonly string[], unsafe: boolean): FixOutcome {
  const allowed = new Set(paths);
  const history = new Map<string, string[]>();
  const applied: FixOutcome['applied'][number][] = [];
  const outcome = (converged: boolean): FixOutcome => {
    const files = [...history].map(([path, texts]) => ({ path, before: texts[0] ?? '', after: texts.at(-1) ?? '' }));
    return { files: files.filter(({ before, after }) => before !== after), applied, converged };
  };

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const taken = new Set<unknown>();
    const edits = new Map<string, TextEdit[]>();
    const documentAt = (path: string, offset: number): unknown => target.fileAt(path)?.documentAt(offset);
    for (const finding of paths.flatMap((path) => target.findings(path))) {
      const own = documentAt(finding.path, finding.start);
      const change = taken.has(own) ? undefined : finding.automaticFix();
      if (!change || (change.safety !== 'safe' && !unsafe) || change.files.some(({ path }) => !allowed.has(path)))
        continue;
      const touched = change.files.flatMap((file) => file.edits.map(({ start }) => documentAt(file.path, start)));
      if (touched.length === 0 || touched.some((document) => taken.has(document))) continue;
      for (const document of [own, ...touched]) taken.add(document);
      for (const file of change.files) edits.set(file.path, [...(edits.get(file.path) ?? []), ...file.edits]);
      applied.push({ path: finding.path, rule: finding.rule, change });
    }
    if (edits.size === 0) return outcome(true);
    for (const [path, fileEdits] of edits) {
      const texts = history.get(path) ?? [target.fileAt(path)?.text ?? ''];
      const text = applyTextEdits(texts.at(-1) ?? '', fileEdits);
      if (texts.includes(text)) return outcome(false);
      // The first text and the last few are enough to see a loop.
      history.set(path, [texts[0] ?? '', ...texts.slice(1).slice(-4), text]);
      target.setText(path, text);
    }
  }
  return outcome(false);
}
