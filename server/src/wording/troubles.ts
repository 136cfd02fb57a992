import type { Option } from '../allocator/claim';
import type { PoolProblem } from '../allocator/pools';
import { MAX_DEVICES_PER_CLAIM } from '../allocator/problem';
import type { SelectorFailure } from '../allocator/selectors';
import type { Trouble } from '../analysis/fit/answer';
import type { Device } from '../devices/inventoryModel';

export function poolText({ driver, pool, fault }: PoolProblem): [pool: string, fault: string] {
  const lead = `${pool} of ${driver} is ${fault.kind === 'incomplete' ? 'incomplete' : 'invalid'}`;
  switch (fault.kind) {
    case 'incomplete':
      return [lead, `resourceSliceCount is ${fault.declared}, but generation ${fault.generation} has ${fault.found}`];
    case 'repeated-device':
      return [lead, `device ${fault.name} is listed twice`];
    case 'repeated-counter-set':
      return [lead, `counter set ${fault.name} is defined twice`];
    case 'undefined-counter':
      return [lead, `device ${fault.device} uses counter ${fault.counter} of ${fault.set}, which is not defined`];
  }
}

export function failureText(option: Option, failure: SelectorFailure, device: Device | undefined): string {
  const owner = failure.isInClass ? `class ${option.className}` : `request ${option.name}`;
  return `selector of ${owner} fails on device ${device?.name} of ${device?.pool}: ${failure.message.replace(/\.$/, '')}`;
}

export function troubleText(trouble: Trouble): string {
  switch (trouble.kind) {
    case 'over-budget':
      return 'There are too many ways to combine these devices to try them all. Narrower selectors would help.';
    case 'too-many-arrangements':
      return 'There are too many ways to spread these unlike pods over the nodes to try them all.';
    case 'depends-on-ties':
      return 'It depends on where the scheduler puts the first pods.';
    case 'too-few-pods':
      return `Only ${trouble.found} of the ${trouble.wanted} pods that it needs were found.`;
    case 'allocated-elsewhere':
      return `Claim ${trouble.claimName} is allocated on a node that this inventory lacks.`;
    case 'missing-class':
      return `DeviceClass ${trouble.option.className} was not found.`;
    case 'invalid-selector':
      return `A selector of ${trouble.path ? `request ${trouble.option.name}` : `class ${trouble.option.className}`} is not valid: ${trouble.refusal}`;
    case 'too-many-devices':
      return `Claim ${trouble.claim.name} needs ${trouble.count} devices, and a claim can hold ${MAX_DEVICES_PER_CLAIM}.`;
    case 'selector-fails':
      return trouble.failure.isUndecided
        ? `A selector of request ${trouble.option.name} takes too long to evaluate.`
        : `A ${failureText(trouble.option, trouble.failure, trouble.device)}. The scheduler gives up there.`;
    case 'all-against-constraint': {
      const { attribute, kind } = trouble.constraint;
      return `Request ${trouble.option.name} asks for all devices, and those on ${trouble.node} do not all have ${kind === 'match' ? 'the same' : 'a different'} ${attribute}.`;
    }
    case 'driver-refuses': {
      const { rule, got, total, node, claim, option } = trouble;
      const advice = claim.isImplicit
        ? ` Ask for ${total}.`
        : option?.count === 'all'
          ? ''
          : ' Ask with allocationMode: All.';
      return rule.kind === 'gate-off'
        ? `The driver ${rule.driver} refuses these parameters with its feature gate ${rule.gate} off, so a pod is scheduled but never starts.`
        : `The driver ${rule.driver} takes only a claim for all of a node's devices, and on ${node} this one gets ${got} of ${total}. The scheduler does not know that, so a pod that it puts there never starts.${advice}`;
    }
    case 'all-with-counters':
      return `Request ${trouble.option.name} asks for all devices, and some draw on counters. That crashes the allocator of 1.35; ask for a count instead.`;
    case 'all-in-later-alternative':
      return `Request ${trouble.option.name} asks for all devices and is not the first alternative. Before 1.36 the scheduler then mixes the alternatives up.`;
    case 'capacities-mixed-up':
      return `Request ${trouble.option.name} asks for capacity. Before 1.35 the scheduler may measure that against the wrong device.`;
    case 'allocated-beside-pending':
      return `A pod needs claim ${trouble.claim.name} beside a shared one that is allocated by then. The scheduler of 1.35 fails on such a pod for as long as several nodes could take it.`;
    case 'invalid-pool':
      return `Pool ${poolText(trouble.pool).join(': ')}. Before 1.35 the scheduler gives up when its search comes to such a pool.`;
    case 'all-with-broken-pool':
      return `Request ${trouble.option.name} asks for all devices, but pool ${poolText(trouble.pool).join(': ')}.`;
  }
}
