import { containersOf, type PodSource } from '../podSpecs';
import { BASELINE } from './baseline';
import type { Control, Shortfall, Subject } from './control';
import { RELAXED_SINCE, type Policy } from './policy';
import { RESTRICTED } from './restricted';

export type Violation = Shortfall & { readonly control: string };

function controlsOf({ level, version }: Policy): Control[] {
  if (level === 'privileged') return [];
  const all = level === 'restricted' ? [...BASELINE, ...RESTRICTED] : BASELINE;
  const controls = all.filter(({ since = 0 }) => since <= version);
  return controls.filter(({ id }) => !controls.some(({ replaces }) => replaces === id));
}

/**
 * Where a pod certainly breaks a Pod Security Standard: a templated value gets the benefit of the doubt.
 * `userNamespace` judges the pod as if it had one, or had none.
 */
export function violationsOf(
  { spec, metadata }: Pick<PodSource, 'spec' | 'metadata'>,
  policy: Policy,
  userNamespace = !spec.get('hostUsers').isUnset && spec.get('hostUsers').boolean !== true,
): Violation[] {
  const containers = containersOf(spec);
  const subject: Subject = {
    spec,
    annotations: metadata.get('annotations'),
    containers,
    contexts: [spec, ...containers].map((holder) => holder.get('securityContext')),
    version: policy.version,
    isolated: userNamespace && policy.version >= RELAXED_SINCE,
  };
  const os = spec.at('os', 'name');
  const exemptAsWindows = policy.version >= 25 && (os.string === 'windows' || os.isUnknown);
  return controlsOf(policy)
    .filter(({ linuxOnly }) => !(linuxOnly && exemptAsWindows))
    .flatMap((control) => control.find(subject).map((shortfall) => ({ ...shortfall, control: control.id })));
}
