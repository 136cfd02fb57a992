import type { Capacity } from '../devices/inventoryModel';
import type { Quantity } from '../kube/quantity';
import { isTolerated, type Taint } from '../kube/taints';
import type { Option } from './claim';
import type { Consumption, Unit } from './stock';

const NONE: readonly never[] = [];

export function untoleratedTaints(option: Option, { taints }: Unit): readonly Taint[] {
  if (taints.length === 0) return NONE;
  return taints.filter((taint) => !isTolerated(taint, option.tolerations));
}

function divideUp(a: bigint, b: bigint): bigint {
  return (a + b - 1n) / b;
}

/** Steps are counted in whole grains, so what is finer rounds up first. */
function onStep(amount: bigint, min: Quantity, step: Quantity, grain: bigint): bigint {
  const [grains = 0n, first = 0n, size = 1n] = [amount, min.nanos, step.nanos].map((n) => divideUp(n, grain));
  return (first + size * divideUp(grains - first, size)) * grain;
}

/** How much of a capacity a request takes; `undefined` if the policy allows no amount that large. */
export function chargeFor({ value, policy }: Capacity, requested: Quantity | undefined): bigint | undefined {
  if (!requested) return (policy?.default ?? value).nanos;
  const { nanos } = requested;
  const range = policy?.validRange;
  if (range) {
    const amount =
      nanos < range.min.nanos
        ? range.min.nanos
        : range.step
          ? onStep(nanos, range.min, range.step, range.grain)
          : nanos;
    return range.max && amount > range.max.nanos ? undefined : amount;
  }
  return policy?.validValues.length ? policy.validValues.find((valid) => valid.nanos >= nanos)?.nanos : nanos;
}

/** The most that the policy lets one request have. */
export function largestShare({ value, policy }: Capacity): Quantity {
  const limit = policy?.validRange?.max ?? policy?.validValues.at(-1);
  return limit && limit.nanos < value.nanos ? limit : value;
}

export function capacityByKey({ device }: Unit, key: string): Capacity | undefined {
  for (const capacity of device.capacity.values()) if (capacity.key === key) return capacity;
  return undefined;
}

/** What the option would take from each of the unit's consumables; `undefined` if even an idle device could not serve it. */
export function chargesFor(option: Option, unit: Unit): readonly Consumption[] | undefined {
  if (option.capacity.size === 0 && unit.capacity.length === 0) return NONE;
  const charges: Consumption[] = [];
  let served = 0;
  for (const capacity of unit.device.capacity.values()) {
    const requested = option.capacity.get(capacity.key);
    const amount = chargeFor(capacity, requested);
    if (amount === undefined || amount > capacity.value.nanos) return undefined;
    const consumable = unit.capacity[charges.length];
    if (consumable) charges.push({ consumable, amount });
    if (requested) served++;
  }
  return served === option.capacity.size ? charges : undefined;
}
