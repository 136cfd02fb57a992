import { groupBy } from '../../base/collections';
import { joined } from '../../base/words';
import type { Field } from '../../kube/field';
import { type Violation, violationsOf } from '../../kube/podSecurity/evaluate';
import { describePolicy, type LabelledPolicy, type Mode, policyOf } from '../../kube/podSecurity/policy';
import { POD_KINDS, podsOf, type PodSource } from '../../kube/podSpecs';
import { hasUserNamespace } from '../../kube/userNamespaces';
import { formatPath } from '../../kube/value';
import type { Edit } from '../../manifest/edit/edit';
import type { Fix } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import { governingNamespace } from '../../workspace/podSecurity';
import { podNamespaceOf } from '../../workspace/references';
import { linkTo } from '../links';
import type { Rule, WorkspaceContext } from '../rule';

const VERBS: Readonly<Record<Mode, string>> = { enforce: 'enforces', warn: 'warns at', audit: 'audits at' };

const placeOf = ({ field }: Violation): string => formatPath(field.path);

function repair(violation: Violation): Edit[] {
  const { path } = violation.field;
  if (violation.kind === 'forbidden')
    return violation.instead === undefined ? [] : [{ op: 'set', path, value: violation.instead }];
  return [{ op: violation.kind === 'missing' ? 'set' : 'append', path, value: violation.value }];
}

/** What a user namespace has to do with these violations. */
function userNamespaceNote(
  pod: PodSource,
  policy: LabelledPolicy,
  group: readonly Violation[],
  latest: number,
): string {
  const at = (version: number, userNamespace: boolean): string[] =>
    violationsOf(pod, { ...policy, version }, userNamespace).map(placeOf);
  const isWaived = (remaining: string[]): boolean =>
    group.every((violation) => !remaining.includes(placeOf(violation)));
  if (!hasUserNamespace(pod.spec))
    return isWaived(at(policy.version, true)) ? ' With `hostUsers: false` this would pass.' : '';
  return isWaived(at(latest, true)) && !isWaived(at(latest, false))
    ? ' A user namespace counts only from policy version v1.35.'
    : '';
}

/** One finding for each forbidden value, and one for all that a container lacks. */
function reportPod(
  pod: PodSource,
  violations: readonly Violation[],
  [namespace, mode, policy]: readonly [KubeObject, Mode, LabelledPolicy],
  { report, hasError, target }: WorkspaceContext,
): void {
  const holderOf = (violation: Violation): Field =>
    violation.kind === 'forbidden' ? violation.field : violation.container;
  for (const group of groupBy(violations, (violation) => formatPath(holderOf(violation).path)).values()) {
    const [first] = group;
    if (!first || hasError(first.kind === 'forbidden' ? first.field : first.container.get('securityContext'))) continue;
    const demand =
      first.kind === 'forbidden'
        ? `forbids ${first.what}`
        : `needs ${joined(group.map(({ what }) => what))} in the \`securityContext\` of container \`${first.container.get('name').string ?? first.container.key}\``;
    const edits = first.kind === 'forbidden' ? repair(first) : group.flatMap(repair);
    const title =
      first.kind === 'forbidden' ? `Change to \`${String(first.instead)}\`` : `Add what \`${policy.level}\` needs`;
    const fixes: Fix[] =
      edits.length > 0 ? [{ title: `${title}, which confines the container`, safety: 'unsafe', edits }] : [];
    const outcome = mode === 'enforce' ? 'The pod is refused: ' : '';
    report(
      first.field,
      `${outcome}Namespace \`${namespace.name}\` ${VERBS[mode]} Pod Security ${describePolicy(policy, target.release)}, which ${demand}.${userNamespaceNote(pod, policy, group, target.release.minor)}`,
      { related: [linkTo(namespace, "The Namespace's level", policy.label)], fixes },
    );
  }
}

/** Reports in `modes` what the modes in `after` have not reported. */
function checkModes(
  object: KubeObject,
  modes: readonly Mode[],
  after: readonly Mode[],
  context: WorkspaceContext,
): void {
  const namespace = governingNamespace(object, context.scope);
  if (!namespace || podNamespaceOf(object, context.scope) === undefined) return;
  if (!modes.some((mode) => policyOf(namespace.root, mode, context.target.release))) return;
  for (const pod of podsOf(object).filter(({ isPartial }) => !isPartial)) {
    const seen = new Set<string>();
    for (const mode of [...after, ...modes]) {
      const policy = policyOf(namespace.root, mode, context.target.release);
      if (!policy) continue;
      const violations = violationsOf(pod, policy).filter((violation) => !seen.has(placeOf(violation)));
      for (const violation of violations) seen.add(placeOf(violation));
      if (modes.includes(mode)) reportPod(pod, violations, [namespace, mode, policy], context);
    }
  }
}

const example = (mode: Mode): string => `
  apiVersion: v1
  kind: Namespace
  metadata:
    name: web
    labels:
      pod-security.kubernetes.io/${mode}: restricted
  ---
  apiVersion: v1
  kind: Pod
  metadata: { name: web, namespace: web }
  spec:
    hostUsers: false
    containers:
      - name: web
        image: web
        securityContext:
          runAsUser: 0
  `;

export const podSecurity: Rule = {
  name: 'pod-security',
  severity: 'warning',
  kinds: POD_KINDS,
  foreign: true,
  manual: {
    summary: 'A pod breaks the Pod Security level that its Namespace enforces.',
    details:
      "The pod is refused; a controller that makes it is accepted and never has pods. The Namespace must be in view and named by the object or its kustomization. From policy version v1.35, a pod with `hostUsers: false` may run as root, and at `baseline` may unmask `/proc`. The cluster's default levels and exemptions, and what a webhook adds to a pod, are not known.",
    example: example('enforce'),
  },
  checkInWorkspace: (object, context) => checkModes(object, ['enforce'], [], context),
};

export const podSecurityNotice: Rule = {
  name: 'pod-security-notice',
  severity: 'information',
  kinds: POD_KINDS,
  foreign: true,
  manual: {
    summary: 'A pod breaks the Pod Security level that its Namespace warns or audits at.',
    details: 'The pod runs, with a warning from the API server or an entry in the audit log.',
    example: example('warn'),
  },
  checkInWorkspace: (object, context) => checkModes(object, ['warn', 'audit'], ['enforce'], context),
};
