import { dryRun } from '../apiserver/dryRun';
import { type Fault, FAULT_EVIDENCE } from '../apiserver/fault';
import { compileForCluster, expressionsOf, selectorHoldersOf } from '../devices/selector/written';
import { RESOURCE_GROUP } from '../kube/claims';
import { Target } from '../kube/target';
import type { Path } from '../kube/value';
import type { KubeObject } from '../manifest/objects';
import { templateChoosesVersion } from '../manifest/templatedObjects';
import { holds } from './evidence';
import type { Additions } from './kustomize/roles';
import { Workspace } from './workspace';

/** The first error in an object. */
export interface Refusal {
  readonly message: string;
  readonly path: Path;
}

/**
 * `accepted` and `schema` are for what a cluster has accepted and someone may have edited since: a field that is no
 * slip for a known one is taken to be of a later release, and its owners may be cut short. `schema` checks only names and types, which is quick.
 */
export type Rigour = 'all' | 'accepted' | 'schema';

/** Why kubectl or the API server would refuse the object. A fault whose rule is switched off does not count. */
export function refusalOf(object: KubeObject, rigour: Rigour, workspace: Workspace): Refusal | undefined {
  const { document } = object;
  const unread = rigour !== 'schema' && document.problems.find(({ kind }) => kind !== 'duplicate-key');
  if (unread) return { message: unread.message, path: unread.path ?? [] };
  const { target, rulesOff } = workspace.options.configFor(document.file);
  const additions = (): Additions => workspace.kustomizations.roleOf(document.file);
  const counts = ({ rule, field, options, mayBeOfLaterRelease }: Fault): boolean =>
    options.severity !== 'warning' &&
    !rulesOff.has(rule) &&
    (rigour === 'all' || !(mayBeOfLaterRelease || field.path.includes('ownerReferences'))) &&
    (rule !== 'unknown-kind' || !templateChoosesVersion(object)) &&
    holds(document, field, { evidence: FAULT_EVIDENCE[rule], ...options }, workspace.isPatch(object), additions);
  const { decodingFaults, faults } = dryRun(object, target);
  const fault = (rigour === 'schema' ? decodingFaults : [...faults(), ...selectorFaults(object, target)]).find(counts);
  return fault && { message: fault.message, path: fault.field.path };
}

function selectorFaults(object: KubeObject, target: Target): Fault[] {
  const expressions = object.group === RESOURCE_GROUP ? selectorHoldersOf(object).flatMap(expressionsOf) : [];
  return expressions.flatMap((field): Fault[] => {
    const [problem] = field.string ? compileForCluster(field.string, target).selector.problems : [];
    return problem ? [{ rule: 'invalid-value', field, message: problem.message, options: {} }] : [];
  });
}
