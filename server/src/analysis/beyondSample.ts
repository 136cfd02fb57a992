import type { DriverCatalog } from '../devices/catalog';
import { qualify } from '../devices/driverSchema';
import type { Inventory } from '../devices/inventoryModel';
import { definitionsOf, driverMayPublish, type KindAndName, nameProblem } from '../devices/names';
import { readsOf } from '../devices/selector/reads';
import { compileForCluster } from '../devices/selector/written';
import type { Scope } from '../workspace/scope';
import type { Fit } from './fit/answer';
import { driverCatalog } from './inventory/catalog';
import type { InventoryInUse } from './inventory/ownInventory';
import { Unknown } from './unknown';

/** The names on which a misfit or an error turns: those of the test that leaves too few devices, or of the read that fails. */
function namesAtFault(fit: Fit, scope: Scope): KindAndName[] {
  const { trouble, verdict, setting } = fit;
  if (trouble?.kind === 'selector-fails') {
    const { option, failure } = trouble;
    const text = failure.isInClass
      ? setting.selectors.findClass(option.className)?.selectors[failure.index]
      : option.selectors[failure.index]?.expression;
    const { names } = readsOf(compileForCluster(text ?? '', scope.target).selector);
    const lacks = ({ kind, domain, name }: KindAndName): boolean => !trouble.device?.[kind].has(`${domain}/${name}`);
    return names.filter((lookup) => lookup.mode === 'value' && lacks(lookup));
  }
  const explanation = verdict === 'does-not-fit' ? fit.explain() : undefined;
  const stage = explanation?.cause === 'devices' ? explanation.funnel?.blockedAt : undefined;
  return (stage?.seen ?? []).flatMap(({ kind, name }): KindAndName[] => {
    if (kind !== 'attribute' && kind !== 'capacity') return [];
    return name.includes('/') ? [{ kind: kind === 'attribute' ? 'attributes' : kind, ...qualify(name, '') }] : [];
  });
}

/** Whether a real cluster of the sample's drivers may have a name that the sample lacks. */
function mayBeElsewhere(name: KindAndName, { slices }: Inventory, catalog: DriverCatalog): boolean {
  const drivers = [...new Set(slices.map(({ driver }) => driver))].filter((driver) =>
    driverMayPublish(catalog, driver, name.kind, name),
  );
  const problem = nameProblem(catalog, name, { drivers });
  if (drivers.length === 0 || (problem && problem.fault !== 'deprecated')) return false;
  const presences = definitionsOf(catalog, name.kind, name, drivers).flatMap(({ presence }) =>
    typeof presence === 'string' ? presence : [...presence.values()],
  );
  return presences.length === 0 || presences.includes('sometimes');
}

/** A sample cannot refute a claim that turns on an ID or an address, or on a name that only some clusters have. */
export function beyondSample(fit: Fit, { inventory }: InventoryInUse, scope: Scope): Unknown | undefined {
  const catalog = driverCatalog(scope);
  for (const name of namesAtFault(fit, scope)) {
    const key = `${name.domain}/${name.name}`;
    const isMissing = !inventory.devices.some((device) => device[name.kind].has(key));
    const isBeyond = isMissing
      ? mayBeElsewhere(name, inventory, catalog)
      : !fit.trouble && definitionsOf(catalog, name.kind, name).some(({ perCluster }) => perCluster);
    if (isBeyond) return new Unknown({ kind: 'beyond-sample', name: key, isMissing });
  }
  return undefined;
}
