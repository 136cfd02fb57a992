import { groupOf } from '../../kube/apiSchemas';
import type { ManifestDocument } from '../../manifest/document';
import type { ReadProblem } from '../../manifest/problem';
import type { Fix, RuleContext } from '../rule';

/** Broken text may yield no object, so its first lines are asked too. */
function isKubernetes({ objects, text }: ManifestDocument, { schemas }: RuleContext): boolean {
  if (objects.length > 0)
    return objects.some(
      ({ group, root }) =>
        schemas.isBuiltInGroup(group) && (group !== '' || root.has('metadata') || /metadata/.test(text)),
    );
  const apiVersion = /^(?:--- |\s*\{)?\s*"?apiVersion"?\s*:\s*["']?([\w./-]+)/m.exec(text)?.[1];
  return apiVersion !== undefined && schemas.isBuiltInGroup(groupOf(apiVersion)) && /\bkind"?\s*:/.test(text);
}

/** Reports what reading a Kubernetes document found of one kind. Other YAML is none of our business. */
export function reportProblems(kind: ReadProblem['kind'], document: ManifestDocument, context: RuleContext): void {
  for (const problem of document.problems) {
    if (problem.kind !== kind || !isKubernetes(document, context)) continue;
    const { repair, message, path = [] } = problem;
    const fixes = repair && [
      {
        title: repair.title,
        safety: repair.safe ? 'safe' : 'unsafe',
        edits: repair.edits.map((edit) => ({ op: 'source', ...edit })),
      } satisfies Fix,
    ];
    context.report(document.root.at(...path), message, { inSource: problem, fixes });
  }
}
