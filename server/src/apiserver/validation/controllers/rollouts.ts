import { code } from '../../../base/words';
import type { Field } from '../../../kube/field';
import type { Checker } from '../checker';
import { setTo } from '../../../manifest/edit/fix';
import { textOr } from '../presence';
import { subject } from '../wording';

/** Checks a number of pods or a percentage of them, and gives the figure if it is sound. */
export function checkAmount(amount: Field, mostPercent: number, c: Checker): number | undefined {
  const text = amount.string;
  c.range(amount, 0);
  if (text === undefined) return amount.number;
  if (/^\d+%$/.test(text) && parseInt(text) <= mostPercent) return parseInt(text);
  if (/^\d+%$/.test(text)) c.invalid(amount, `${subject(amount)} must be ${mostPercent}% or less.`);
  else {
    const fixes = /^\d+$/.test(text) ? [{ ...setTo(amount, Number(text), 'unsafe'), title: 'Remove the quotes' }] : [];
    c.invalid(
      amount,
      `${subject(amount)} must be a number without quotes or a percentage such as \`25%\`, not ${code(text)}.`,
      ...fixes,
    );
  }
  return undefined;
}

function amountOr(byDefault: number, amount: Field, mostPercent: number, c: Checker): number | undefined {
  return amount.isUnset ? byDefault : checkAmount(amount, mostPercent, c);
}

const STUCK = '`maxUnavailable` and `maxSurge` cannot both be 0, or the rollout could never start.';

export function checkDeploymentRollout(strategy: Field, c: Checker): void {
  const rolling = strategy.get('rollingUpdate');
  if (strategy.get('type').value === 'Recreate') return c.forbid(rolling, 'with `type: Recreate`');
  const unavailable = amountOr(25, rolling.get('maxUnavailable'), 100, c);
  if (amountOr(25, rolling.get('maxSurge'), Infinity, c) === 0 && unavailable === 0)
    c.conflict(rolling.get('maxUnavailable'), STUCK);
}

export function checkDaemonSetRollout(strategy: Field, c: Checker): void {
  if (textOr(strategy.get('type'), 'RollingUpdate') !== 'RollingUpdate') return;
  const [unavailableField, surgeField] = [
    strategy.at('rollingUpdate', 'maxUnavailable'),
    strategy.at('rollingUpdate', 'maxSurge'),
  ];
  const [unavailable, surge] = [amountOr(1, unavailableField, 100, c), amountOr(0, surgeField, 100, c)];
  if (unavailable === 0 && surge === 0) c.conflict(unavailableField, STUCK);
  else if (unavailable && surge)
    c.conflict(surgeField, 'A DaemonSet that surges needs `maxUnavailable: 0`.', setTo(unavailableField, 0));
}

export function checkStatefulSetRollout(strategy: Field, c: Checker): void {
  const rolling = strategy.get('rollingUpdate');
  const type = strategy.get('type').string;
  if (type === 'OnDelete' || type === 'Recreate') return c.forbid(rolling, `with \`type: ${type}\``);
  c.range(rolling.get('partition'), 0);
  const unavailable = rolling.get('maxUnavailable');
  if (checkAmount(unavailable, 100, c) === 0) c.invalid(unavailable, '`maxUnavailable` must be more than 0.');
}
