import { groupBy } from '../../base/collections';
import { code, counted } from '../../base/words';
import type { Fix } from '../../manifest/edit/fix';
import type { Kustomization } from '../../workspace/kustomize/kustomization';
import { specPathOf, type StaleReference, staleReferencesBy } from '../../workspace/kustomize/nameReferences';
import { withNewFile } from '../../workspace/kustomize/newFile';
import { affixesOf } from '../../workspace/kustomize/settings';
import type { Scope } from '../../workspace/scope';
import type { Rule } from '../rule';

const MOST_RELATED = 20;

export const missingNameReference: Rule = {
  name: 'missing-name-reference',
  severity: 'warning',
  evidence: 'value',
  manual: {
    summary:
      'A `namePrefix` or `nameSuffix` renames a claim, a template, a class, a PodGroup or a Workload, and not the references to it.',
    details:
      'Kustomize updates only the references that it knows, and it knows none of these. The build succeeds, and the pods stay Pending. The fix writes a `nameReference` configuration and lists it under `configurations`. Nothing is reported where a patch or a replacement writes the reference.',
    example: `apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: { name: one-gpu }
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly: { deviceClassName: gpu.nvidia.com }
---
apiVersion: v1
kind: Pod
metadata: { name: train }
spec:
  resourceClaims:
    - name: gpu
      resourceClaimTemplateName: one-gpu
  containers:
    - name: train
      image: train
      resources:
        claims: [{ name: gpu }]
`,
    files: { 'kustomization.yaml': 'namePrefix: prod-\nresources:\n  - main.yaml\n' },
  },
  checkDocument(document, { scope, report }) {
    if (!/refix|uffix/.test(document.text)) return;
    const { graph } = scope.kustomizations.buildsAround(document.file);
    for (const owner of graph.writtenIn(document.file).filter((each) => affixesOf(each).length > 0)) {
      const all = staleReferencesBy(owner, scope).filter(({ affix }) => affix.document === document);
      const places = new Map(
        all.map((each) => [`${each.object.document.file} ${each.object.name} ${each.field.path.join()}`, each]),
      );
      const [first, ...others] = places.values();
      if (!first) continue;
      const { object, field, kind, builtName, affix } = first;
      const more =
        others.length > 0
          ? ` So ${others.length > 1 ? 'do' : 'does'} ${counted(others.length, 'more reference')}.`
          : '';
      report(
        affix.field,
        `This renames the ${kind} ${code(field.string ?? '')} to ${code(builtName)}, and ${code(String(field.key))} in the ${object.kind} keeps the old name.${more} The pods never start. Kustomize needs a \`nameReference\` configuration to follow such a field.`,
        {
          related: [first, ...others]
            .slice(0, MOST_RELATED)
            .map((each) => ({ ...each, message: 'This keeps the old name' })),
          fixes: () => [configure(owner, all, scope)],
        },
      );
    }
  },
};

function configure(owner: Kustomization, references: readonly StaleReference[], scope: Scope): Fix {
  const nameReference = [...groupBy(references, ({ kind }) => kind)].map(([kind, same]) => ({
    group: same[0]?.group ?? '',
    kind,
    fieldSpecs: [
      ...new Map(
        same.map((use) => [`${use.object.kind} ${specPathOf(use)}`, { kind: use.object.kind, path: specPathOf(use) }]),
      ).values(),
    ],
  }));
  const fix = { title: 'Add a nameReference configuration for these fields', safety: 'on-request', edits: [] } as const;
  return withNewFile(fix, { owner, list: 'configurations', name: 'name-references', value: { nameReference } }, scope);
}
