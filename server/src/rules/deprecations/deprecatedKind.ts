import { Rewrite } from '../migrations/rewrite';
import { templateChoosesVersion } from '../../manifest/templatedObjects';
import type { Rule } from '../rule';

/** Alpha kinds whose beta version has the same fields. */
const BETA_VERSIONS: Readonly<Record<string, string>> = {
  DeviceTaintRule: 'resource.k8s.io/v1beta2',
  ClusterTrustBundle: 'certificates.k8s.io/v1beta1',
  LeaseCandidate: 'coordination.k8s.io/v1beta1',
};
const ADVICE: Readonly<Record<string, string>> = {
  Endpoints: 'Use an EndpointSlice, labelled `kubernetes.io/service-name`.',
  ComponentStatus: 'Ask each component for its own health.',
};

export const deprecatedKind: Rule = {
  name: 'deprecated-kind',
  severity: 'information',
  kinds: [...Object.keys(BETA_VERSIONS), ...Object.keys(ADVICE)],
  evidence: 'value',
  manual: {
    summary:
      'A kind that is deprecated, such as Endpoints, or a deprecated version of a kind that has no stable one yet.',
    example: `apiVersion: v1
kind: Endpoints
metadata:
  name: database
`,
  },
  check(object, context) {
    const { apiVersion, kind, root } = object;
    const info = context.schemas.info(apiVersion, kind);
    if (!info?.isDeprecated || templateChoosesVersion(object)) return;
    const beta = [BETA_VERSIONS[kind]].find(
      (other) => other && other !== apiVersion && context.schemas.info(other, kind),
    );
    const subject = Object.hasOwn(ADVICE, kind) ? kind : `${kind} in \`${apiVersion}\``;
    const removal = info.removedIn ? `and is due for removal in ${info.removedIn}` : 'with no release set to remove it';
    const advice = beta
      ? `Use \`${beta}\`.`
      : (ADVICE[kind] ?? `${context.target.release.name} has no later version of it.`);
    const rewrite =
      beta === undefined
        ? undefined
        : new Rewrite().set(root.get('apiVersion'), beta).lose('the cluster must serve that version');
    context.report(root.get('kind'), `${subject} is deprecated since ${info.deprecatedIn}, ${removal}. ${advice}`, {
      deprecated: true,
      fixes: rewrite?.fixes(`Migrate to ${beta}`),
    });
  },
};
