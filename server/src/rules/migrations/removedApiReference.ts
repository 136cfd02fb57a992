import { groupOf } from '../../kube/apiSchemas';
import type { Field } from '../../kube/field';
import { formatPath } from '../../kube/value';
import type { ManifestDocument } from '../../manifest/document';
import type { Fix } from '../../manifest/edit/fix';
import { isKustomization } from '../../workspace/kustomize';
import { matchesVersion } from '../../workspace/kustomize/selection';
import type { Scope } from '../../workspace/scope';
import type { Rule, RuleContext } from '../rule';
import { removedVersion } from './removedVersions';
import { Rewrite } from './rewrite';

export const removedApiReference: Rule = {
  name: 'removed-api-reference',
  severity: 'warning',
  kinds: ['HorizontalPodAutoscaler'],
  evidence: 'value',
  manual: {
    summary: "An autoscaler's target, or the target of a kustomize patch, named by a removed API version.",
    details: 'Once the object itself is migrated, such a reference no longer names it.',
    example: `apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: shop
spec:
  maxReplicas: 5
  scaleTargetRef:
    apiVersion: extensions/v1beta1
    kind: Deployment
    name: shop
`,
  },
  check({ root }, context) {
    const target = root.at('spec', 'scaleTargetRef');
    const field = target.get('apiVersion');
    checkTarget(context, target, field, field.string, (use) => {
      const rewrite = new Rewrite().set(field, use);
      // An autoscaler finds its target by group and kind, so under the old group it has been idle.
      const isIdle = groupOf(use) !== groupOf(field.string ?? '');
      return isIdle ? rewrite.lose('the autoscaler then starts to scale its target') : rewrite;
    });
  },
  checkDocument(document, context) {
    const { file, root } = document;
    if (!isKustomization(file)) return;
    for (const target of ['patches', 'patchesJson6902'].flatMap((key) => root.select(key, '*', 'target'))) {
      const [group, version] = [target.get('group'), target.get('version')];
      checkTarget(context, target, version, `${group.string}/${version.string}`, (use) => {
        const [newGroup = '', newVersion = ''] = use.split('/');
        // A target that still selects an object moves with that object's migration.
        if (selectsSomething(document, target, context.scope)) return new Rewrite();
        return new Rewrite()
          .set(group, newGroup)
          .set(version, newVersion)
          .lose('the patch then applies to objects of that version, and its paths are not changed');
      });
    }
  },
};

function selectsSomething(document: ManifestDocument, target: Field, { kustomizations }: Scope): boolean {
  const owners = kustomizations.graphAround(document.file).writtenIn(document.file);
  const builds = kustomizations.buildsAround(document.file);
  return owners
    .flatMap((owner) => builds.amendmentsBy(owner))
    .filter(({ selection }) => formatPath(selection.field.path) === formatPath(target.path))
    .some((each) => builds.objectsOf(each).some(({ apiVersion }) => matchesVersion(each.selection, apiVersion)));
}

function checkTarget(
  context: RuleContext,
  target: Field,
  field: Field,
  apiVersion = '',
  rewriteTo: (use: string) => Rewrite,
): void {
  const kind = target.get('kind').string ?? '';
  const removed = removedVersion(apiVersion, kind, context.target.release);
  if (!removed?.use) return;
  const message = `${kind} was removed from \`${apiVersion}\` in ${removed.removedIn}. Refer to it by \`${removed.use}\`.`;
  const { use } = removed;
  // A patch's fix looks up other objects, so it waits until it is asked for.
  const fixes = (): Fix[] => rewriteTo(use).fixes(`Change to ${use}`);
  context.report(field, message, { deprecated: true, fixes: field.key === 'version' ? fixes : fixes() });
}
