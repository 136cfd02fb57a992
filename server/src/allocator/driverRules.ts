import { groupBy, sum } from '../base/collections';
import type { Device } from '../devices/inventoryModel';
import { type Claim, covers } from './claim';
import type { Abort, Pick } from './problem';
import type { Unit } from './stock';

/** How many devices the driver has on the node of `units`. It counts in slices, since a list may leave out held ones. */
function devicesOnNode({ driver, reach }: Device, units: readonly Unit[]): number {
  const slices = new Set(units.flatMap(({ device }) => (device.driver === driver ? device.slice : [])));
  const isElsewhere = (other: Device): boolean =>
    reach.kind === 'node' && other.reach.kind === 'node' && other.reach.name !== reach.name;
  return sum([...slices], ({ devices }) => devices.filter((other) => !isElsewhere(other)).length);
}

/** For a claim that is allocated, among the units of its node. */
export function refusalOfHeld(claim: Claim, units: readonly Unit[]): Abort | undefined {
  for (const rule of claim.driverRules ?? []) {
    const got = claim.allocated?.devices.filter(({ driver }) => driver === rule.driver).length ?? 0;
    const unit = units.find(({ device }) => device.driver === rule.driver);
    const total = unit ? devicesOnNode(unit.device, units) : 0;
    if (rule.kind === 'whole-node' && got > 0 && got < total)
      return { kind: 'driver-refuses', claim, rule, got, total };
  }
  return undefined;
}

/** The first of the claims' driver rules that an allocation breaks. */
export function refusalOf(picks: readonly Pick[]): Abort | undefined {
  const ruled = picks.filter(({ choice, candidate }) =>
    choice.claim.driverRules?.some(({ driver }) => driver === candidate.unit.device.driver),
  );
  for (const ofClaim of groupBy(ruled, ({ choice }) => choice.claimIndex).values()) {
    for (const rule of ofClaim[0]?.choice.claim.driverRules ?? []) {
      const own = ofClaim.filter(({ candidate }) => candidate.unit.device.driver === rule.driver);
      const first = own.find(({ choice }) => rule.kind !== 'gate-off' || covers(rule, choice.request, choice.option));
      if (!first) continue;
      const { claim, option, units } = first.choice;
      const got = new Set(own.map(({ candidate }) => candidate.unit)).size;
      const total = devicesOnNode(first.candidate.unit.device, units);
      if (rule.kind === 'gate-off' || got < total) return { kind: 'driver-refuses', claim, option, rule, got, total };
    }
  }
  return undefined;
}
