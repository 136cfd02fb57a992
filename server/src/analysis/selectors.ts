import type { Selector } from '../devices/cel/selector';
import type { SelectorSetting } from '../devices/selector/analysis';
import { perSelector, readsOf } from '../devices/selector/reads';
import type { SelectorList } from '../devices/selector/shapes';
import { compileForCluster, selectorListIn } from '../devices/selector/written';
import type { Field } from '../kube/field';
import type { KubeObject } from '../manifest/objects';
import type { Scope } from '../workspace/scope';
import { deviceClassNamed, driverCatalog, ownInventory } from './inventory';

export function selectorIn(scope: Scope, text: string): Selector {
  return compileForCluster(text, scope.target).selector;
}

/** What is known at the selector with this index in `holder`, or after all its selectors if none is given. */
export function settingOf(scope: Scope, object: KubeObject, holder: Field, index?: number): SelectorSetting {
  return settingIn(scope, object, selectorListIn(holder), index);
}

export function settingIn(scope: Scope, object: KubeObject, list: SelectorList, index?: number): SelectorSetting {
  const { holder, expressions, form } = list;
  const className = object.kind === 'DeviceClass' ? object.name : holder.get('deviceClassName').string;
  const deviceClass =
    object.kind === 'DeviceClass' ? { selectors: [] } : className && deviceClassNamed(scope, className);
  const ofClass = deviceClass ? deviceClass.selectors : [undefined];
  // A template or a patch may hide more selectors.
  const hidden = form !== 'text' && scope.isWhole(object) && !holder.get('selectors').isUnknown ? [] : [undefined];
  const own = expressions.map((expression) => expression.string);
  const chain = [...ofClass, ...hidden, ...own].map((text) =>
    text === undefined ? undefined : selectorIn(scope, text),
  );
  const inUse = ownInventory(scope, driverNamedIn(chain));
  return {
    catalog: driverCatalog(scope).withInventory(inUse?.inventory),
    // With slices left out, what the rest lack proves nothing.
    inventory: inUse?.problem ? undefined : inUse?.inventory,
    isBinding: inUse?.isBinding,
    before: index === undefined ? chain : chain.slice(0, ofClass.length + hidden.length + index),
    className,
  };
}

const namedIn = perSelector((selector) => ({
  driver: readsOf(selector).driverLiterals()[0]?.driver,
  domain: readsOf(selector).domains.find(({ domain }) => domain !== 'resource.kubernetes.io')?.domain,
}));

/** The first driver that the selectors name, or failing that the first domain: it picks the inventory. */
function driverNamedIn(chain: readonly (Selector | undefined)[]): string[] {
  const named = chain.filter((selector) => selector !== undefined).map(namedIn);
  const first = named.find(({ driver }) => driver)?.driver ?? named.find(({ domain }) => domain)?.domain;
  return first === undefined ? [] : [first];
}
