import { servedVersion } from '../../apiserver/custom/customDryRun';
import { listed } from '../../base/words';
import type { KindInfo } from '../../kube/apiSchemas';
import { claimSpecOf } from '../../kube/claims';
import { kindDefinedBy } from '../../kube/definitions';
import type { Field } from '../../kube/field';
import type { Fix } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import { definitionsOf } from '../../workspace/definitions';
import { linkTo } from '../links';
import type { Rule } from '../rule';
import { successorOf } from './conversions';
import { migration, migrationTitle, sentences } from './migration';
import { reportWith } from './rewrite';
import { templateChoosesVersion } from '../../manifest/templatedObjects';

const SEVERITIES = { on: 'information', unlisted: 'warning', off: 'error' } as const;
const DEVICE_FIELDS =
  /^(attributes|capacity|taints|consumesCounters|allowMultipleAllocations|node[A-Z]\w+|allNodes|bind\w+)$/;

export const deprecatedApiVersion: Rule = {
  name: 'deprecated-api-version',
  severity: 'warning',
  evidence: 'value',
  foreign: true,
  manual: {
    summary: 'An alpha or beta version that is served only on request, of a kind that has a stable one.',
    details:
      'It is a warning until `runtimeConfig` in `.kubefit.yaml` says whether your cluster serves the version: then it is information, or an error. It is also an error if the fields already have the shape of the new version. For a custom resource whose CRD marks the version as deprecated, it is information.',
    example: `apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaim
metadata:
  name: train
spec:
  devices:
    requests:
      - name: gpu
        deviceClassName: gpu.example.com # any model
        count: 2
`,
  },
  check(object, context) {
    const { apiVersion, kind, root, version } = object;
    const info = version === 'v1' ? undefined : context.schemas.info(apiVersion, kind);
    if (!info?.replacement || templateChoosesVersion(object)) return;
    const { note, convert } = successorOf(apiVersion, kind, context.target);
    const state = context.target.versionState(info);
    const early = fieldsOfV1(object);
    const use = `Use \`${info.replacement}\`.`;
    const message = early[0]
      ? `\`${early[0].key}\` is written as in \`${info.replacement}\`, and \`${apiVersion}\` refuses it there. ${use}`
      : sentences(`\`${apiVersion}\` ${standing(info, state)}.`, use, note);
    reportWith(context, root.get('apiVersion'), message, {
      severity: early[0] ? 'error' : SEVERITIES[state],
      deprecated: true,
      covers: [root.get('apiVersion'), ...early.flatMap(withFlatTwin)],
      related: early.map((field) => linkTo(object, `Written as in ${info.replacement}`, field)),
      rewrite: migration(object, info.replacement, convert, context.scope),
      title: migrationTitle(info.replacement),
      others: state === 'unlisted' && !early[0] ? [recordAsServed(apiVersion)] : [],
    });
  },
  checkInWorkspace(object, { scope, report }) {
    const copies = definitionsOf(object, scope)?.copies ?? [];
    const versions = copies.map((copy) => servedVersion(object, copy.outline ?? copy.root));
    if (!copies[0] || !versions.every((version) => version?.isDeprecated) || templateChoosesVersion(object)) return;
    const current =
      kindDefinedBy(copies[0].root)?.versions.filter((other) => other.isServed && !other.isDeprecated) ?? [];
    const use =
      current.length > 0
        ? `Use ${listed(
            current.map(({ apiVersion }) => apiVersion),
            'or',
          )}.`
        : undefined;
    const said = versions[0]?.field.get('deprecationWarning').string;
    const message = sentences(`\`${object.apiVersion}\` is deprecated.`, said ? `Its CRD says: ${said}` : use);
    report(object.root.get('apiVersion'), message, { severity: 'information', deprecated: true });
  },
};

function standing(info: KindInfo, state: keyof typeof SEVERITIES): string {
  const removal = `is due for removal in ${info.removedIn}`;
  if (state === 'unlisted') return `is not served by default, and ${removal}`;
  if (state === 'off') return `is not served by your cluster, and ${removal}`;
  return info.isDeprecated ? `is deprecated since ${info.deprecatedIn}, and ${removal}` : removal;
}

/** What a v1beta1 object has in the places that v1 gives it. */
function fieldsOfV1(object: KubeObject): Field[] {
  if (object.apiVersion !== 'resource.k8s.io/v1beta1') return [];
  if (object.kind !== 'ResourceSlice') return claimSpecOf(object).select('devices', 'requests', '*', 'exactly');
  return object.root.select('spec', 'devices', '*', '*').filter((field) => DEVICE_FIELDS.test(String(field.key)));
}

/** With `exactly` unread, the request also seems to lack its class. */
function withFlatTwin(field: Field): Field[] {
  return field.key === 'exactly' && field.parent ? [field.parent] : [field];
}

function recordAsServed(apiVersion: string): Fix {
  return {
    title: `Record in .kubefit.yaml that the cluster serves ${apiVersion}`,
    safety: 'on-request',
    edits: [],
    configEdits: [{ op: 'set', path: ['runtimeConfig', apiVersion], value: true }],
  };
}
