import { type Claim, type Option, optionsOf } from '../../allocator/claim';
import { MAX_DEVICES_PER_CLAIM } from '../../allocator/problem';
import type { SelectorFailure, Selectors } from '../../allocator/selectors';
import { itemAt } from '../../base/collections';
import { selects } from '../../kube/selectors';
import type { Setting } from '../../scheduler/simulation';
import type { ClaimUse, PodSet } from '../../scheduler/workload';
import type { ClaimLocation, Trouble } from './answer';

export function classPlace(claim: Claim, option: Option): ClaimLocation {
  return { claim, path: claim.isImplicit ? option.path : [...option.path, 'deviceClassName'] };
}

function failurePlace(claim: Claim, option: Option, failure: SelectorFailure): ClaimLocation {
  const selector = failure.isInClass ? undefined : option.selectors[failure.index];
  return selector ? { claim, path: selector.path, span: failure.span } : classPlace(claim, option);
}

/** The part of a claim that leads to the trouble. */
export function troublePlace(trouble: Trouble): ClaimLocation | undefined {
  if (!('claim' in trouble)) return undefined;
  const { claim } = trouble;
  switch (trouble.kind) {
    case 'too-many-devices': {
      const size = ({ count }: Option): number => (count === 'all' ? MAX_DEVICES_PER_CLAIM : count);
      const largest = claim.requests.flatMap(({ options }) => options).reduce((a, b) => (size(b) > size(a) ? b : a));
      return countPlace(claim, largest);
    }
    case 'selector-fails':
      return failurePlace(claim, trouble.option, trouble.failure);
    case 'all-against-constraint':
      return { claim, path: trouble.constraint.path };
    case 'driver-refuses':
      if (trouble.rule.kind === 'gate-off') return { claim, path: trouble.rule.path };
      return trouble.option && countPlace(claim, trouble.option);
    case 'all-with-broken-pool':
    case 'all-with-counters':
    case 'all-in-later-alternative':
      return countPlace(claim, trouble.option);
    default:
      return 'path' in trouble && trouble.path ? { claim, path: trouble.path } : classPlace(claim, trouble.option);
  }
}

/** Where the number of devices is decided. */
export function countPlace(claim: Claim, option: Option): ClaimLocation {
  if (option.count === 'all') return { claim, path: [...option.path, 'allocationMode'] };
  return option.count > 1 ? { claim, path: itemAt(option.countPaths, 0) } : classPlace(claim, option);
}

/** A class that is not to be found, a selector that the API server would refuse, or a request with no certain outcome. */
export function troubleWithSelectors(claims: readonly Claim[], selectors: Selectors): Trouble | undefined {
  const options = optionsOf(claims);
  for (const { claim, option } of options) {
    for (const { expression, path } of option.selectors) {
      const refusal = selectors.refusalOf(expression);
      if (refusal !== undefined) return { kind: 'invalid-selector', claim, option, refusal, path };
    }
  }
  for (const { claim, option } of options) {
    const deviceClass = selectors.findClass(option.className);
    if (!deviceClass) return { kind: 'missing-class', claim, option };
    const refusal = deviceClass.selectors.map((expression) => selectors.refusalOf(expression)).find(Boolean);
    if (refusal !== undefined) return { kind: 'invalid-selector', claim, option, refusal };
  }
  const measured =
    selectors.release.behaviour.mixesUpCapacities && options.find(({ option }) => option.capacity.size > 0);
  if (measured) return { kind: 'capacities-mixed-up', claim: measured.claim, option: measured.option };
  const erratic =
    selectors.release.behaviour.mixesUpAlternatives &&
    options.find(({ request, option }) => option.count === 'all' && option !== request.options[0]);
  return erratic ? { kind: 'all-in-later-alternative', claim: erratic.claim, option: erratic.option } : undefined;
}

function servesSeveralNodes(claim: Claim, { snapshot: { cluster }, selectors }: Setting): boolean {
  const { allocated } = claim;
  if (allocated)
    return cluster.nodes.filter((node) => !allocated.nodeSelector || selects(allocated.nodeSelector, node)).length > 1;
  const devices = [...cluster.sharedViews].flatMap(({ units }) => units.map(({ device }) => device));
  return claim.requests.every(({ options }) =>
    options.some((option) => devices.some((device) => selectors.matcherFor(option)(device) === true)),
  );
}

/** See `failsToScoreMixedClaims`. With `isFollowed`, a shared claim that is pending is allocated when later pods come. */
export function troubleWithSharing(
  pods: readonly PodSet[],
  setting: Setting,
  isFollowed: boolean,
): Trouble | undefined {
  if (!setting.selectors.release.behaviour.failsToScoreMixedClaims) return undefined;
  for (const { claims } of pods) {
    const isHeld = ({ claim, sharing }: ClaimUse): boolean =>
      claim.allocated !== undefined || (isFollowed && sharing !== 'own');
    const held = claims.filter(isHeld);
    const pending = claims.find(
      (use) => !isHeld(use) || (!use.claim.allocated && held.some(({ claim }) => claim.allocated)),
    );
    const option = pending?.claim.requests[0]?.options[0];
    if (option && held.length > 0 && held.every(({ claim }) => servesSeveralNodes(claim, setting)))
      return { kind: 'allocated-beside-pending', claim: pending.claim, option };
  }
  return undefined;
}
