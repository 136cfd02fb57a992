import type { Attribute } from '../devices/inventoryModel';
import { cached } from '../base/collections';
import type { Behaviour } from '../kube/releases/behaviour';
import type { Constraint } from './claim';
import type { Unit } from './stock';

/** An attribute's values, each with its type: constraints compare both, and versions as text. */
type Tokens = readonly string[];

const tokens = new WeakMap<Attribute, Tokens>();

export function tokensOf(unit: Unit, name: string): Tokens | undefined {
  const attribute = unit.device.attributes.get(name);
  return attribute && cached(tokens, attribute, () => attribute.values.map((value) => `${attribute.type}:${value}`));
}

function overlap(a: Tokens, b: Tokens): boolean {
  return a.some((token) => b.includes(token));
}

/** What one constraint knows of the devices picked so far. Requests are numbered across the pod. */
export interface Tracker {
  /** Whether a device can still be part of a solution, whatever else the request being met goes on to pick. */
  allows(beingMet: number, values: Tokens): boolean;
  admit(request: number, values: Tokens): boolean;
  /** Undoes the last `admit` that succeeded. */
  retract(request: number): void;
}

class MatchTracker implements Tracker {
  /** After each pick, the values that all picks have in common. */
  private readonly common: Tokens[] = [];

  allows(_request: number, values: Tokens): boolean {
    const common = this.common.at(-1);
    return !common || overlap(common, values);
  }

  admit(request: number, values: Tokens): boolean {
    if (!this.allows(request, values)) return false;
    const common = this.common.at(-1) ?? values;
    this.common.push(common.length === 1 ? common : common.filter((token) => values.includes(token)));
    return true;
  }

  retract(): void {
    this.common.pop();
  }
}

/**
 * This scheduler keeps only the latest value of each request, and forgets it when it takes a pick back. A request
 * for several devices can therefore get a value twice. We give its answer, and say so in a note.
 */
class DistinctRequestTracker implements Tracker {
  private readonly latest = new Map<number, Tokens>();

  allows(request: number, values: Tokens): boolean {
    for (const [other, taken] of this.latest) if (other !== request && overlap(taken, values)) return false;
    return true;
  }

  admit(request: number, values: Tokens): boolean {
    if (!this.allows(request, values) || overlap(this.latest.get(request) ?? [], values)) return false;
    this.latest.set(request, values);
    return true;
  }

  retract(request: number): void {
    this.latest.delete(request);
  }
}

class DistinctDeviceTracker implements Tracker {
  private readonly taken: Tokens[] = [];

  allows(_request: number, values: Tokens): boolean {
    return !this.taken.some((taken) => overlap(taken, values));
  }

  admit(request: number, values: Tokens): boolean {
    return this.allows(request, values) && this.taken.push(values) > 0;
  }

  retract(): void {
    this.taken.pop();
  }
}

const ANY_VALUES: Tracker = { allows: () => true, admit: () => true, retract() {} };

export function trackerFor({ kind }: Constraint, { distinguishes }: Behaviour): Tracker {
  if (kind === 'match') return new MatchTracker();
  if (distinguishes === 'nothing') return ANY_VALUES;
  return distinguishes === 'devices' ? new DistinctDeviceTracker() : new DistinctRequestTracker();
}
