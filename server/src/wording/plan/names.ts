import type { Member } from '../../analysis/plan/members';
import type { Meter } from '../../analysis/plan/meters';
import { code, figure, firstFew } from '../../base/words';
import { formatQuantity, type QuantityFormat } from '../../kube/quantity';
import { amountText } from '../amounts';

// Sentences in this folder have `code` in backticks.

export function memberText({ kind, name }: Member): string {
  return name === '' ? `the ${kind}` : `${kind} ${code(name)}`;
}

export function namesOf(members: readonly Member[], most = 4): string {
  return firstFew(
    members.map(({ name, kind }) => code(name || kind)),
    members.length === most + 1 ? members.length : most,
  );
}

export function orderText(members: readonly Member[]): string {
  const shown = members.slice(0, 8).map(({ name, kind }) => code(name || kind));
  return shown.join(', ') + (members.length > shown.length ? ` and ${figure(members.length - shown.length)} more` : '');
}

export function capacityText(thousandths: number, format: QuantityFormat): string {
  return formatQuantity({ nanos: BigInt(Math.round(thousandths)) * 1_000_000n, format });
}

/** For people, and so rounded. */
export function meterText({ resource, format }: Meter, amount: number): string {
  if (!format) return amountText(resource, amount);
  return format === 'binary' ? amountText('memory', amount / 1000) : capacityText(amount, format);
}

/** As a Kubernetes quantity, exactly. */
export function quantityOn({ resource, format }: Meter, amount: number): string {
  if (format) return capacityText(amount, format);
  if (resource === 'cpu') return amount % 1000 === 0 ? String(amount / 1000) : `${amount}m`;
  const isBytes = /^(memory|ephemeral-storage|hugepages-.*)$/.test(resource);
  return isBytes ? capacityText(amount * 1000, 'binary') : String(amount);
}

/** Such as "4 `gpu.nvidia.com` devices", "12 CPUs" or "40Gi of memory". */
export function meteredText(meter: Meter, amount: number): string {
  const [text, { resource, driver, format }] = [meterText(meter, amount), meter];
  if (resource === 'cpu') return `${text} ${text === '1' ? 'CPU' : 'CPUs'}`;
  if (driver && !format) return `${text} ${code(resource)} ${amount === 1 ? 'device' : 'devices'}`;
  return resource === 'memory' ? `${text} of memory` : `${text} ${format ? 'of ' : ''}${code(resource)}`;
}
