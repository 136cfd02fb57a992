import { dryRun } from '../apiserver/dryRun';
import { type Fault, FAULT_EVIDENCE, type FaultRule } from '../apiserver/fault';
import { releaseNote } from '../apiserver/otherReleases';
import { foreignPodFaults } from '../apiserver/validation/foreignPods';
import { formatPath } from '../kube/value';
import { forLatestObject } from '../manifest/latestObject';
import type { KubeObject } from '../manifest/objects';
import type { Severity } from '../workspace/config';
import { faultsByDefinitions } from '../workspace/customRefusals';
import type { Rule, RuleContext, WorkspaceContext } from './rule';

function reportAmong(faults: readonly Fault[], name: FaultRule, { report }: RuleContext): void {
  for (const { rule, field, message, options } of faults)
    if (rule === name) report(field, message, { severity: 'error', ...options });
}

export function reportFaults(name: FaultRule, object: KubeObject, context: RuleContext): void {
  const { target } = context;
  const own = dryRun(object, target)
    .faults()
    .filter(({ rule }) => rule === name);
  reportAmong(
    own.map((fault) => ({ ...fault, message: fault.message + releaseNote(fault, object, target) })),
    name,
    context,
  );
}

/** What its CRD refuses in a custom resource, and then what the server will refuse in the pods that it holds. */
const foreignFaults = forLatestObject((object, { scope, schemas, target }: WorkspaceContext): readonly Fault[] => {
  if (schemas.isBuiltInGroup(object.group)) return [];
  const own = faultsByDefinitions(object, scope);
  const places = new Set(own.map(({ field }) => formatPath(field.path)));
  return [...own, ...foreignPodFaults(object, target).filter(({ field }) => !places.has(formatPath(field.path)))];
});

/** A rule, but for its manual, that reports the faults of one sort that a dry run finds. */
export function faultRule(name: FaultRule, severity: Severity = 'error'): Omit<Rule, 'manual'> {
  return {
    name,
    severity,
    evidence: FAULT_EVIDENCE[name],
    foreign: true,
    check: (object, context) => reportFaults(name, object, context),
    checkInWorkspace: (object, context) => reportAmong(foreignFaults(object, context), name, context),
  };
}
