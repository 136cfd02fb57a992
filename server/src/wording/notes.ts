import type { Note } from '../analysis/fit/answer';
import type { Caveat } from '../analysis/subject/subject';
import { counted, fewListed, figure, firstFew, joined } from '../base/words';
import { formatQuantity } from '../kube/quantity';
import { failureText, poolText, troubleText } from './troubles';
import { describe } from './unknown';

export function noteText(note: Note): string {
  switch (note.kind) {
    case 'depends-on-device-order':
      return `It fits only because the scheduler stops early: a ${failureText(note.option, note.failure, note.device)}.`;
    case 'depends-on-placement':
      return 'The pods fit only in some arrangements, and the scheduler may try another.';
    case 'guarded-nodes': {
      const parts = [[note.tainted, 'tainted'] as const, [note.cordoned, 'cordoned'] as const].filter(
        ([count]) => count > 0,
      );
      return `Of those nodes, ${joined(parts.map(([count, state]) => `${figure(count)} ${count === 1 ? 'is' : 'are'} ${state}`))}.`;
    }
    case 'assumed-toleration':
      return `It is taken to tolerate the taint ${note.key}, as managed clouds arrange for a pod with that limit. Set stock to true if yours does not.`;
    case 'starts-without':
      return `It starts without any ${note.key}: its node has none, and nodeName takes it past the scheduler.`;
    case 'later-copy-aborts':
      return `At copy ${(note.abort.after ?? 0) + 1}: ${troubleText(note.abort)}`;
    case 'takes-whole-device': {
      const amounts = firstFew(note.capacities.map(({ name, total }) => `${name} (${formatQuantity(total)})`));
      return `Request ${note.option.name} takes all the ${amounts} of a shareable device, because it asks for no amount.`;
    }
    case 'repeats-distinct-value':
      return `Two of these devices have the same ${note.attribute}. Before 1.37 the scheduler allows that within one request; use one request for each device. 1.34 allows it even then.`;
    case 'compares-lists':
      return `${note.attribute} is a list. The allocator can compare lists, but the 1.36 scheduler does not switch that on.`;
    case 'waits-for-binding':
      return `The pod starts only once the driver reports ${firstFew(note.conditions)}.`;
    case 'already-allocated':
      return `Claim ${note.name} has its devices already.`;
    case 'rule-without-selector':
      return `DeviceTaintRule ${note.name} has no deviceSelector, so the scheduler applies it to every device. From 1.37 it applies to none.`;
    case 'clashing-pools':
      return `Two drivers have counters in pools named ${note.name}. The scheduler of 1.35 and 1.36 mixes them up, so its answer may differ.`;
    case 'slice-selectors-not-applied':
      return 'The node selectors in slices are not applied, for lack of Node objects.';
    case 'broken-pool': {
      const [[pool, fault], { others }] = [poolText(note.pool), note];
      const rest = others > 0 ? ` So ${others === 1 ? 'does' : 'do'} ${counted(others, 'other pool')}.` : '';
      return `Pool ${pool} (${fault}), and offers nothing.${rest}`;
    }
    case 'undecided-nodes':
      return 'On some nodes the search was too long to finish, so it may fit on more.';
  }
}

function scalingText({ by, least, most }: Extract<Caveat, { kind: 'autoscaled' }>): string {
  const limit = most === Infinity ? 'more pods' : `up to ${counted(most, 'pod')}`;
  if (!by) return `Its autoscaler may ask for ${limit}.`;
  return `${describe(by)} keeps at least ${figure(least)}, and may ask for ${limit}.`;
}

/** The text has `code` in backticks. */
export function caveatText(caveat: Exclude<Caveat, { kind: 'placement' | 'omission' }>): string {
  switch (caveat.kind) {
    case 'count-unknown':
      return 'The number of pods is not known, so one is judged.';
    case 'one-per-node':
      return 'A DaemonSet has one pod a node; on a node where it does not fit, that pod stays Pending.';
    case 'no-pods':
      return 'It asks for no pods now, so one is judged.';
    case 'shared-across-nodes':
      return 'Its pods share one ResourceClaim. If those devices are on one node, only the pod on that node starts; use a template.';
    case 'members-assumed':
      return 'Fewer than `minCount` pods are in view. The rest are taken to be like them.';
    case 'suspended':
      return caveat.isWhole
        ? `It is suspended, so one pod is judged. Once resumed, it has ${figure(caveat.pods)}.`
        : `Not counted: ${counted(caveat.pods, 'suspended pod')}.`;
    case 'autoscaled':
      return scalingText(caveat);
    case 'quorum':
      return `It starts with ${figure(caveat.wanted)} of its ${counted(caveat.pods, 'pod')} (\`minAvailable\`), so the rest are not judged.`;
    case 'stage':
      return `Its pods may not all run at once. Each stage is judged, and this one is ${fewListed(caveat.roles)}.`;
    case 'split-template':
      return `It is judged beside the earlier pods that use ${describe(caveat.template)}. Each gets all its devices, not only the request that it names.`;
    case 'refused':
      return `The API server would refuse ${describe(caveat.object)} until its errors are corrected.`;
  }
}
