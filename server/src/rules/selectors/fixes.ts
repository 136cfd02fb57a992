import { driverCatalog } from '../../analysis/inventory';
import { settingIn } from '../../analysis/selectors';
import type { Selector } from '../../devices/cel/selector';
import { likelyDriver } from '../../devices/names';
import { settle } from '../../devices/selector/repairs';
import type { Hints, Rewrite } from '../../devices/selector/rewrite';
import type { SelectorList } from '../../devices/selector/shapes';
import { largestCapacity } from '../../devices/selector/units';
import type { Field } from '../../kube/field';
import type { Fix } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import type { Scope } from '../../workspace/scope';

export function hintsFor(object: KubeObject, list: SelectorList, scope: Scope): Hints {
  return {
    // By the driver schemas alone, so that the first pass need not wait for the workspace.
    classDriver: () => {
      const name = list.holder.get('deviceClassName').string;
      return name === undefined ? undefined : driverCatalog(scope).deviceClass(name)?.driver;
    },
    likelyDriver: (written) => likelyDriver(driverCatalog(scope), written),
    largestCapacity: (name) => largestCapacity(settingIn(scope, object, list), name),
  };
}

/** Those of the rewrites whose result Kubernetes accepts, as edits to the string at `expression`. */
export function fixesFor(expression: Field, selector: Selector, rewrites: readonly Rewrite[], hints: Hints): Fix[] {
  const { path } = expression;
  return rewrites
    .flatMap((rewrite) => settle(selector, rewrite, hints) ?? [])
    .map(({ title, safe, guess, splices }) => ({
      title: guess ? `${title} (${guess})` : title,
      safety: safe ? 'safe' : 'unsafe',
      // From the end, so that each splice leaves the offsets of the next as they are.
      edits: splices.toReversed().map((splice) => ({ op: 'splice', path, ...splice })),
    }));
}
