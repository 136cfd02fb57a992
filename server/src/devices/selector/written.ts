import type { Problem } from '../../cel/problem';
import { alternativesOf, CLAIM_KINDS, requestsOf } from '../../kube/claims';
import { Field } from '../../kube/field';
import { Target } from '../../kube/target';
import { forLatestObject } from '../../manifest/latestObject';
import { isLoose, type KubeObject } from '../../manifest/objects';
import { compileSelector, Selector } from '../cel/selector';
import { expressionsOf, type SelectorList, selectorListsByShape } from './shapes';

export { expressionsOf };

export const SELECTOR_KINDS = ['DeviceClass', ...CLAIM_KINDS];
export const LIST_GATE = 'DRAListTypeAttributes';

/** Each map that can hold `selectors`: a class's spec, or every alternative of a claim's requests. */
export function selectorHoldersOf(object: KubeObject): Field[] {
  if (object.kind === 'DeviceClass') return [object.root.get('spec')];
  return requestsOf(object).flatMap(alternativesOf);
}

/** Wherever the object has selectors or requests. In Kubernetes' own kinds only the API's places count. */
export const selectorListsOf = forLatestObject((object, target: Target): readonly SelectorList[] => {
  if (isLoose(object) || !target.schemas.isBuiltInGroup(object.group)) return selectorListsByShape(object);
  if (object.kind === 'DeviceTaintRule' && target.release.behaviour.taintRulesHaveSelectors)
    return [selectorListIn(object.root.at('spec', 'deviceSelector'))];
  return SELECTOR_KINDS.includes(object.kind) ? selectorHoldersOf(object).map(selectorListIn) : [];
});

export function selectorListIn(holder: Field): SelectorList {
  return { holder, expressions: expressionsOf(holder), form: 'api' };
}

export interface ClusterSelector {
  readonly selector: Selector;
  /** Where it uses list attributes, if the profile does not list their gate. */
  readonly assumesLists?: Problem;
}

/** Compiles for the target. A selector that treats an attribute as a list is taken to mean it. */
export function compileForCluster(text: string, target: Target, derivesAttribute = false): ClusterSelector {
  const consumableCapacity = target.gateState('DRAConsumableCapacity') !== 'off';
  const { hasRevisedCel: isRevised, lacksListExtensions } = target.release.behaviour;
  const common = { consumableCapacity, derivesAttribute, isRevised, lacksListExtensions };
  const lists = target.gateState(LIST_GATE);
  const selector = compileSelector(text, { ...common, listAttributes: lists === 'on' });
  const needsLists = ({ node }: Problem): boolean =>
    node?.kind === 'call'
      ? node.name.text === 'includes'
      : node?.kind === 'loop' && selector.typeOf(node.target).name === 'any';
  const assumesLists = lists === 'unlisted' ? selector.problems.find(needsLists) : undefined;
  return assumesLists
    ? { selector: compileSelector(text, { ...common, listAttributes: true }), assumesLists }
    : { selector };
}
