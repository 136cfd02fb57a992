import { folderOf, resolvePath } from '../base/paths';
import { firstFew } from '../base/words';
import { ManifestDocument } from '../manifest/document';
import { applyTextEdits, type Edit, shifted, type TextEdit } from '../manifest/edit/edit';
import type { Fix } from '../manifest/edit/fix';
import { inOuterDocuments } from '../manifest/edit/inner';
import { type Plan, planEdits, type Written } from '../manifest/edit/plan';
import { withDoubts, withOverlays } from '../rules/migrations/overlays';
import type { Scope } from '../workspace/scope';
import { CONFIG_NAME, configDocument } from './configFile';

export interface FileChange {
  readonly path: string;
  /** The text that the edits were made for; they must be applied to no other. `undefined` for a new file. */
  readonly before: string | undefined;
  readonly edits: readonly TextEdit[];
}

/** A fix, worked out to the character. */
export interface Change {
  readonly title: string;
  readonly safety: Fix['safety'];
  readonly files: readonly FileChange[];
  /** The plan for each document that it edits, in that document's offsets. */
  readonly plans?: ReadonlyMap<ManifestDocument, Written>;
}

export interface Refusal {
  readonly refused: string;
}

/** A fix as it is offered: with its edits to overlays, or else as an unsafe one that names those it leaves behind. */
export function planWithOverlays(fix: Fix, document: ManifestDocument, scope: Scope): Change | Refusal {
  const followed = withOverlays(fix, document, scope);
  const plan = planFix(followed, document, scope);
  if (!('refused' in plan) || followed.elsewhere === fix.elsewhere) return plan;
  const files = [...new Set(followed.elsewhere?.map((each) => scope.displayPath(each.document.file)))];
  const doubt = `${firstFew(files)} cannot follow, because ${plan.refused}`;
  return planFix(withDoubts(fix, [doubt]), document, scope);
}

const latestPlans = new WeakMap<ManifestDocument, { edits: readonly Edit[]; plan: Plan }>();

/** The same edits are planned for a message, for the fix itself, and for each other fix that takes them along. */
function planOnce(document: ManifestDocument, edits: readonly Edit[]): Plan {
  let latest = latestPlans.get(document);
  if (latest?.edits.length !== edits.length || latest.edits.some((edit, i) => edit !== edits[i]))
    latestPlans.set(document, (latest = { edits, plan: planEdits(document, edits) }));
  return latest.plan;
}

/** All of a fix or none of it. */
export function planFix(fix: Fix, document: ManifestDocument, scope: Scope): Change | Refusal {
  const outer = inOuterDocuments([{ document, edits: fix.edits }, ...(fix.elsewhere ?? [])]);
  if ('refused' in outer) return outer;
  const targets = new Map<ManifestDocument, readonly Edit[]>();
  const add = (target: ManifestDocument, edits: readonly Edit[]): void => {
    if (edits.length > 0) targets.set(target, [...(targets.get(target) ?? []), ...edits]);
  };
  for (const each of outer) add(each.document, each.edits);

  const files = new Map<string, FileChange>();
  for (const { path, text } of fix.newFiles ?? [])
    files.set(path, { path, before: undefined, edits: [{ start: 0, end: 0, text }] });
  if (fix.configEdits) {
    const configFile = scope.config.file === undefined ? undefined : scope.fileAt(scope.config.file);
    const existing = configFile && configDocument(configFile);
    if (existing) add(existing, fix.configEdits);
    else {
      const created = createConfig(fix.configEdits, scope);
      if ('refused' in created) return created;
      files.set(created.path, created);
    }
  }
  const plans = new Map<ManifestDocument, Written>();
  for (const [target, edits] of targets) {
    const file = scope.fileAt(target.file);
    const base = file?.startOf(target);
    if (!file || base === undefined) return { refused: 'the text has changed' };
    const plan = planOnce(target, edits);
    if ('refused' in plan) return plan;
    plans.set(target, plan);
    files.set(file.path, {
      path: file.path,
      before: file.text,
      edits: [...(files.get(file.path)?.edits ?? []), ...shifted(plan.edits, base)],
    });
  }
  return { title: fix.title, safety: fix.safety, files: [...files.values()], plans };
}

function createConfig(edits: readonly Edit[], scope: Scope): FileChange | Refusal {
  const folder = scope.config.roots.find((root) => root !== scope.file) ?? folderOf(scope.file);
  if (folder === undefined) return { refused: `this text has no folder to hold a ${CONFIG_NAME}` };
  const path = resolvePath(folder, CONFIG_NAME);
  const start = `kubernetesVersion: "${scope.target.release.name}"\n`;
  const plan = planEdits(new ManifestDocument(path, start), edits);
  if ('refused' in plan) return plan;
  return { path, before: undefined, edits: [{ start: 0, end: 0, text: applyTextEdits(start, plan.edits) }] };
}
