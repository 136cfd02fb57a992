import { groupBy } from '../base/collections';
import type { Steps } from '../base/steps';
import type { ManifestDocument } from '../manifest/document';
import { applyTextEdits, composeEdits, type TextEdit } from '../manifest/edit/edit';
import { holdTogether, type Written } from '../manifest/edit/plan';
import type { ManifestFile } from '../manifest/file';
import { isKustomization } from '../workspace/kustomize';
import type { Change } from './changes';
import type { Finding } from './findings';

export interface FixedFile {
  readonly path: string;
  readonly before: string;
  readonly after: string;
  /** What turns `before` into `after`, in order. */
  readonly edits: readonly TextEdit[];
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
  findings(path: string): Steps<readonly Finding[]>;
  setText(path: string, text: string): void;
}

const MAX_ROUNDS = 2000;

type Applied = FixOutcome['applied'][number];

/** A fix that stays inside a small part of one large document. */
interface LocalFix {
  readonly applied: Applied;
  readonly document: ManifestDocument;
  readonly plan: Required<Written>;
}

function asLocalFix(applied: Applied): LocalFix | undefined {
  const { plans, files } = applied.change;
  const [[document, plan] = []] = plans?.size === 1 && files.length === 1 ? plans : [];
  return document && plan?.effect && { applied, document, plan: { edits: plan.edits, effect: plan.effect } };
}

/** Those that can be applied at once. If they clash, the first half is tried; the rest waits for the next round. */
function compatible(document: ManifestDocument, batch: readonly LocalFix[]): Applied[] {
  const apart: LocalFix[] = [];
  for (const fix of batch.toSorted((a, b) => a.plan.effect.start - b.plan.effect.start))
    if (fix.plan.effect.start >= (apart.at(-1)?.plan.effect.end ?? 0)) apart.push(fix);
  const plans = apart.map(({ plan }) => plan);
  let count = plans.length;
  while (count > 0 && !holdTogether(document, plans.slice(0, count))) count >>= 1;
  return apart.slice(0, count).map(({ applied }) => applied);
}

/** The text that one fix of a round may change: a document, or one entry of a kustomization's patches. */
function unitAt(file: ManifestFile | undefined, offset: number): unknown {
  const document = file?.documentAt(offset);
  if (!file || !document || !isKustomization(file.path)) return document;
  const [key, index] = document.hitTest(offset - (file.startOf(document) ?? 0)).path;
  return index === undefined || !String(key).startsWith('patches') ? document : `${file.path} ${key} ${index}`;
}

/**
 * The fixes of one round. Two that do not overlap may still clash, so it takes one for each document. In a large
 * document it takes a batch of the same rule's, if they read back together as intended.
 */
class Round {
  private readonly chosen: (() => Applied[])[] = [];
  private readonly taken = new Set<unknown>();
  private readonly openBatches = new Map<unknown, [LocalFix, ...LocalFix[]]>();

  constructor(
    private readonly target: FixTarget,
    private readonly isWanted: (change: Change) => boolean,
  ) {}

  consider(finding: Finding): void {
    const documentAt = (path: string, offset: number): unknown => unitAt(this.target.fileAt(path), offset);
    const own = documentAt(finding.path, finding.start);
    const batch = this.openBatches.get(own);
    if (this.taken.has(own) && batch?.[0].applied.rule !== finding.rule) return;
    const change = finding.automaticFix();
    if (!change || !this.isWanted(change)) return;
    const applied = { path: finding.path, rule: finding.rule, change };
    const local = asLocalFix(applied);
    if (batch) {
      if (local?.document === batch[0].document) batch.push(local);
      else this.openBatches.delete(own);
      return;
    }
    const touched = change.files.flatMap(({ path, edits }) => edits.map(({ start }) => documentAt(path, start)));
    if (touched.length === 0 || touched.some((each) => this.taken.has(each))) return;
    for (const each of [own, ...touched]) this.taken.add(each);
    if (local && touched[0] === own) {
      const opened: [LocalFix] = [local];
      this.openBatches.set(own, opened);
      this.chosen.push(() => compatible(local.document, opened));
    } else this.chosen.push(() => [applied]);
  }

  finish(): Applied[] {
    return this.chosen.flatMap((fixes) => fixes());
  }
}

/** Applies fixes until none is left. Only `paths` are ever changed. */
export function* fixAll(target: FixTarget, paths: readonly string[], unsafe: boolean): Steps<FixOutcome> {
  const allowed = new Set(paths);
  const isWanted = ({ safety, files }: Change): boolean =>
    (unsafe || safety === 'safe') && files.every(({ path }) => allowed.has(path));
  const fixed = new Map<string, FixedFile & { readonly recent: readonly string[] }>();
  const applied: Applied[] = [];
  const outcome = (converged: boolean): FixOutcome => {
    const files = [...fixed.values()].map(({ path, before, after, edits }) => ({ path, before, after, edits }));
    return { files: files.filter(({ before, after }) => before !== after), applied, converged };
  };

  let pending = paths;
  for (let count = 0; count < MAX_ROUNDS; count++) {
    const round = new Round(target, isWanted);
    for (const path of pending) for (const finding of yield* target.findings(path)) round.consider(finding);
    const chosen = round.finish();
    const byPath = groupBy(
      chosen.flatMap(({ change }) => change.files),
      ({ path }) => path,
    );
    if (chosen.length === 0 && pending === paths) return outcome(true);
    // Files that have just changed go on alone; when they are done, all are looked at once more.
    pending = chosen.length === 0 ? paths : [...byPath.keys()];
    for (const fix of chosen) applied.push(fix);
    for (const [path, changes] of byPath) {
      const now = fixed.get(path)?.after ?? target.fileAt(path)?.text ?? '';
      const { before = now, edits = [], recent = [] } = fixed.get(path) ?? {};
      const added = changes.flatMap((change) => change.edits);
      const after = applyTextEdits(now, added);
      // The first text and the last few are enough to see a loop.
      if (after === before || recent.includes(after)) return outcome(false);
      fixed.set(path, {
        path,
        before,
        after,
        edits: composeEdits(edits, now, added),
        recent: [...recent.slice(-4), after],
      });
      target.setText(path, after);
      yield;
    }
  }
  return outcome(false);
}
