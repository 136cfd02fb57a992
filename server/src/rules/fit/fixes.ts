import type { FitAnalysis } from '../../analysis/analyse';
import type { DocumentEdit } from '../../analysis/podChanges/changedPods';
import { remediesFor } from '../../analysis/remedies';
import { rolloutRemedies } from '../../analysis/rolloutRemedies';
import { groupBy } from '../../base/collections';
import { capitalised } from '../../base/words';
import type { ManifestDocument } from '../../manifest/document';
import type { Fix } from '../../manifest/edit/fix';
import { remedyText } from '../../wording/remedies';
import type { Scope } from '../../workspace/scope';

/** It changes what is asked for, so it is never automatic. */
export function choiceOf(title: string, all: readonly DocumentEdit[], here: ManifestDocument): Fix {
  const byDocument = [...groupBy(all, ({ document }) => document)];
  const targets = byDocument.map(([document, own]) => ({ document, edits: own.map(({ edit }) => edit) }));
  return {
    title,
    safety: 'on-request',
    edits: targets.find(({ document }) => document === here)?.edits ?? [],
    elsewhere: targets.filter(({ document }) => document !== here),
  };
}

export function fixesFor(analysis: FitAnalysis, scope: Scope): Fix[] {
  const { subject, inventory, stall } = analysis;
  const here = subject.object.document;
  const purpose = stall
    ? 'so that updates finish'
    : inventory?.source === 'sample'
      ? `to fit sample ${inventory.name}`
      : 'to fit';
  return (stall ? rolloutRemedies : remediesFor)(analysis, scope).map((remedy) =>
    choiceOf(`${capitalised(remedyText(remedy))}, ${purpose}`, remedy.edits, here),
  );
}
