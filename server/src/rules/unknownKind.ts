import { versionsOfKind } from '../apiserver/decoding/unknownKind';
import { nearest } from '../base/nearest';
import { didYouMean } from '../base/words';
import type { Field } from '../kube/field';
import { isMap } from '../kube/value';
import { templateChoosesVersion } from '../manifest/templatedObjects';
import { faultRule, reportFaults } from './faultRule';
import { removedVersion } from './migrations/removedVersions';
import type { Rule } from './rule';

/** To kubectl, an empty text or a value of another type is as good as none. */
const isLacking = (field: Field): boolean => !field.isUnknown && !field.string;
const no = (field: Field): string => (field.isUnset ? 'no' : 'no valid');

export const unknownKind: Rule = {
  ...faultRule('unknown-kind'),
  hidesContent: true,
  unserved: true,
  manual: {
    summary: "A `kind` or `apiVersion` that is missing, or that does not exist in one of Kubernetes' own API groups.",
    details:
      'A kind of another group is left alone, unless [its CRD](custom-resources.md) is in view and does not serve that version.',
    example: 'apiVersion: resource.k8s.io/v1\nkind: ResourceClaimTemplte\nmetadata:\n  name: one-gpu\n',
  },
  check(object, context) {
    if (!removedVersion(object.apiVersion, object.kind, context.target.release) || !templateChoosesVersion(object))
      reportFaults('unknown-kind', object, context);
  },
  checkDocument(document, context) {
    const { root } = document;
    const { schemas, report } = context;
    if (document.objects.length > 0 || !isMap(root.value) || !root.at('metadata', 'name').isSet) return;
    const [kind, apiVersion] = [root.get('kind'), root.get('apiVersion')];
    const [known] = isLacking(apiVersion) && kind.string ? versionsOfKind(kind.string, context.target) : [];
    const options = { evidence: 'object' as const, covers: [root] };
    const absent = known ? 'apiVersion' : 'kind';
    const isOurs = known ?? (isLacking(kind) && schemas.kinds().some((info) => info.apiVersion === apiVersion.value));
    const [written, slip] = (isOurs && root.entries().find(([key]) => key !== absent && nearest(key, [absent]))) || [];
    if (slip) {
      const edits = [{ op: 'rename', path: slip.path, key: absent } as const];
      const fixes = [{ title: `Rename to ${absent}`, safety: 'unsafe', edits } as const];
      report(slip, `An object has no field \`${written}\`.${didYouMean(absent)}`, {
        ...options,
        on: 'key',
        fixes,
      });
    } else if (known) {
      const edits = [{ op: 'set', path: apiVersion.path, value: known.apiVersion } as const];
      const fixes = [{ title: `Add apiVersion: ${known.apiVersion}`, safety: 'unsafe', edits } as const];
      report(
        kind,
        `This ${kind.string} has ${no(apiVersion)} \`apiVersion\`. Add \`apiVersion: ${known.apiVersion}\`.`,
        {
          ...options,
          fixes,
        },
      );
    } else if (isOurs) {
      report(apiVersion, `This object has ${no(kind)} \`kind\`.`, options);
    }
  },
};
