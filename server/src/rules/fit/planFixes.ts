import { dialOf } from '../../analysis/plan/members';
import { PACKING_TERMS } from '../../analysis/plan/packing';
import type { PlanRemedy } from '../../analysis/plan/remedy';
import type { DocumentEdit } from '../../analysis/podChanges/changedPods';
import type { ManifestDocument } from '../../manifest/document';
import type { Fix } from '../../manifest/edit/fix';
import { planRemedyText } from '../../wording/plan/remedies';
import { choiceOf } from './fixes';

/** None for a remedy that is no change to the workloads' text. */
function editsOf(remedy: PlanRemedy): DocumentEdit[] {
  if (remedy.kind === 'scale')
    return remedy.counts.map(({ member, count }) => ({
      document: member.subject.object.document,
      edit: { op: 'set', path: dialOf(member)?.field.path ?? [], value: count },
    }));
  if (remedy.kind !== 'affinity') return [];
  return remedy.terms.flatMap(({ member, term }) => {
    const specs = new Map(member.pods.map((pod) => [pod.spec.path.join(), pod]));
    return [...specs.values()].map(({ object, spec }) => ({
      document: object.document,
      edit: { op: 'append', path: spec.at(...PACKING_TERMS).path, value: term },
    }));
  });
}

export function planFixes(remedies: readonly PlanRemedy[], here: ManifestDocument): Fix[] {
  return remedies.flatMap((remedy) => {
    const edits = editsOf(remedy);
    return edits.length > 0 ? choiceOf(`${planRemedyText(remedy)}, so that all fit together`, edits, here) : [];
  });
}
