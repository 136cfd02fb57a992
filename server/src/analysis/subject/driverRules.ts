import type { Claim, DriverRule } from '../../allocator/claim';
import { gateUsesIn } from '../../devices/parameters';
import type { Field } from '../../kube/field';
import { Unreadable } from '../../kube/strictFields';
import type { Scope } from '../../workspace/scope';
import { driverCatalog } from '../inventory/catalog';

function gatesOff(spec: Field, scope: Scope): DriverRule[] {
  const uses = gateUsesIn(spec.at('devices', 'config'), driverCatalog(scope), scope.target.profile);
  return uses
    .filter(({ state }) => state === 'off')
    .map(({ entry, field, driver, gate }) => ({
      kind: 'gate-off',
      driver: driver.name,
      gate,
      path: field.path.slice(spec.path.length),
      requests: entry.select('requests', '*').flatMap(({ string }) => string ?? []),
    }));
}

function ruledBy(claim: Claim, driverRules: readonly DriverRule[]): Claim {
  const reread: Claim['reread'] = (spec) => {
    const edited = claim.reread(spec);
    return edited instanceof Unreadable ? edited : ruledBy(edited, driverRules);
  };
  return { ...claim, driverRules, reread };
}

/** The claim with what the driver schemas say that a driver refuses. Every simulation of it then applies that. */
export function withDriverRules(claim: Claim, spec: Field | undefined, scope: Scope): Claim {
  const wholeNode = driverCatalog(scope)
    .schemas()
    .flatMap(({ name, wholeNode }): DriverRule[] => (wholeNode ? [{ kind: 'whole-node', driver: name }] : []));
  return ruledBy(claim, [...wholeNode, ...(spec ? gatesOff(spec, scope) : [])]);
}
