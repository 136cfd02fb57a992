import type { Field } from '../../../kube/field';
import { formatQuantity, NANOS_PER_MILLI, NANOS_PER_UNIT, quantityOf } from '../../../kube/quantity';
import type { Checker, TypeChecks } from '../checker';
import { write } from '../../../manifest/edit/fix';
import { isGiven } from '../presence';
import { subject } from '../wording';

const nanosOf = (field: Field): bigint | undefined => quantityOf(field.value)?.nanos;
const totalOf = (value: Field): bigint | undefined => (value.isUnset ? 0n : nanosOf(value));

/** The server works out steps in whole units, rounded away from zero. */
function unitsOf(field: Field): bigint | undefined {
  const nanos = nanosOf(field);
  return nanos && (nanos + (nanos > 0n ? NANOS_PER_UNIT - 1n : 1n - NANOS_PER_UNIT)) / NANOS_PER_UNIT;
}

const LARGEST = 2n ** 63n - 1n;

const takesFractions = (c: Checker): boolean => c.isOn('DRAFractionalCapacityRange');

function digitsOf(field: Field): string | undefined {
  const nanos = nanosOf(field);
  return nanos === undefined ? undefined : formatQuantity({ nanos, format: 'decimal' });
}

/** Reports what the server cannot count in the range's unit, and gives the function that counts in it. */
function measureOf(amounts: readonly Field[], step: Field, c: Checker): typeof unitsOf {
  const hasFraction = amounts.some((amount) => (nanosOf(amount) ?? 0n) % NANOS_PER_UNIT !== 0n);
  const inMillis = hasFraction && takesFractions(c);
  const hasLimits = step.isSet && c.target.release.behaviour.checksCapacitySigns;
  for (const [amount, nanos = 0n] of amounts.map((field) => [field, nanosOf(field)] as const)) {
    if (inMillis && (nanos % NANOS_PER_MILLI !== 0n || nanos / NANOS_PER_MILLI > LARGEST))
      c.invalid(
        amount,
        `In a range with fractions, ${subject(amount)} must be a whole number of thousandths that fits 64 bits.`,
      );
    else if (hasLimits && nanos < 0n && (!inMillis || amount === step))
      c.invalid(amount, `${subject(amount)} must not be negative.`);
    else if (hasLimits && nanos > LARGEST * NANOS_PER_UNIT) c.invalid(amount, `${subject(amount)} must fit 64 bits.`);
  }
  return inMillis ? nanosOf : unitsOf;
}

function checkNotAbove(field: Field, limit: Field, c: Checker): void {
  const [nanos, most] = [nanosOf(field), limit.key === 'value' ? totalOf(limit) : nanosOf(limit)];
  if (nanos !== undefined && most !== undefined && nanos > most)
    c.clash(field, limit, `${subject(field)} is more than ${subject(limit)}, which is ${String(limit.value ?? 0)}.`);
}

function checkValues(values: Field, byDefault: Field, total: Field, c: Checker): void {
  const items = values.items();
  const amounts = items.map((item) => (item.value === null ? 0n : nanosOf(item)));
  c.atMost(values, 10);
  const [amountOf, noun] = items.length > 1 && takesFractions(c) ? [digitsOf, 'amount'] : [unitsOf, 'whole amount'];
  c.unique(items, (item) => (amountOf(item) === undefined ? undefined : `The ${noun} ${amountOf(item)}`));
  for (const [i, item] of items.entries()) {
    checkNotAbove(item, total, c);
    const [amount, previous] = [amounts[i], amounts[i - 1]];
    if (amount !== undefined && previous !== undefined && amount < previous)
      c.conflict(item, '`validValues` must be in rising order.');
  }
  if (byDefault.isSet && !amounts.includes(undefined) && !amounts.includes(nanosOf(byDefault)))
    c.clash(byDefault, values, '`default` must be one of `validValues`.');
}

function checkRange(range: Field, byDefault: Field, total: Field, c: Checker): void {
  const [min, max, step] = [range.get('min'), range.get('max'), range.get('step')];
  if (!c.required(min)) return;
  checkNotAbove(min, total, c);
  checkNotAbove(max, total, c);
  checkNotAbove(min, max, c);
  checkNotAbove(min, byDefault, c);
  checkNotAbove(byDefault, max, c);

  const measure = measureOf([byDefault, min, max, step], step, c);
  const [first, stride] = [measure(min), measure(step)];
  if (first === undefined || stride === undefined) return;
  if (stride === 0n) return c.invalid(step, '`step` cannot be 0. Leave it out to allow every amount in the range.');
  const second = (nanosOf(min) ?? 0n) + (nanosOf(step) ?? 0n);
  if (second > (totalOf(total) ?? second))
    c.clash(step, total, "`min` plus one `step` is more than the capacity's `value`.");
  for (const field of [byDefault, max]) {
    if (((measure(field) ?? first) - first) % stride !== 0n)
      c.clash(field, step, `${subject(field)} must be \`min\` plus a whole number of steps.`);
  }
}

export const capacityChecks: TypeChecks = {
  'resource.DeviceCapacity'(capacity, c) {
    const policy = capacity.get('requestPolicy');
    if (!policy.isSet) return;
    const [byDefault, values, range] = [policy.get('default'), policy.get('validValues'), policy.get('validRange')];
    const total = capacity.get('value');
    c.atMostOne(policy, ['validValues', 'validRange'], isGiven);
    if (byDefault.isUnset && (isGiven(values) || range.isSet)) {
      const least = isGiven(values) ? values.get(0) : range.get('min');
      const fixes = least.isSet && least.value ? [write('Default to the smallest amount', byDefault, least.value)] : [];
      c.missing(byDefault, 'A policy that restricts amounts needs a `default`.', ...fixes);
    }
    if (isGiven(values)) checkValues(values, byDefault, total, c);
    else if (range.isSet) checkRange(range, byDefault, total, c);
  },
};
