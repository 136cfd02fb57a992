import { cached, itemAt, once, sum } from '../base/collections';
import type { NodeInfo } from './cluster';
import type { Topology } from './neighbours';

/** A number for each topology domain, to which pods add. */
export interface Tally {
  /** By node index: the domain to which its pods add, or -1. */
  readonly domainOf: Int32Array;
  /** By domain, from the resident pods. */
  readonly base: Int32Array;
  /** What one more pod of each kind adds. */
  readonly perKind: readonly number[];
}

/** A filter or a score reads the tally in each node's domain. */
export interface Reading {
  readonly tally: Tally;
  readonly topology: Topology;
}

export function tallyOf<T extends { readonly node: NodeInfo }>(
  { domainOf, domains }: Topology,
  residents: readonly T[],
  perKind: readonly number[],
  amountOf = (_resident: T): number => 1,
): Tally {
  const base = new Int32Array(domains.length);
  for (const resident of residents) {
    const domain = itemAt(domainOf, resident.node.index);
    if (domain >= 0) base[domain] = itemAt(base, domain) + amountOf(resident);
  }
  return { domainOf, base, perKind };
}

export function growsWithPods({ perKind }: Tally): boolean {
  return perKind.some((amount) => amount !== 0);
}

/** A tally as it stands while pods are placed. */
class DomainCounts {
  total: number;
  private readonly counts: Int32Array;
  private readonly counted = once(() => [...new Set(this.tally.domainOf)].filter((domain) => domain >= 0));
  private lowest?: { readonly count: number; domains: number };

  constructor(private readonly tally: Tally) {
    this.counts = tally.base.slice();
    this.total = sum(tally.base, Number);
  }

  /** 0 for no domain. */
  of(domain: number): number {
    return domain < 0 ? 0 : itemAt(this.counts, domain);
  }

  /** Of the domains to which some node adds. */
  get least(): number {
    if (!this.lowest?.domains) {
      const count = this.counted().reduce((least, domain) => Math.min(least, this.of(domain)), Infinity);
      this.lowest = { count, domains: sum(this.counted(), (domain) => Number(this.of(domain) === count)) };
    }
    return this.lowest.count;
  }

  add(kind: number, node: NodeInfo, pods: number): void {
    const [domain, amount] = [itemAt(this.tally.domainOf, node.index), itemAt(this.tally.perKind, kind) * pods];
    if (domain < 0 || amount === 0) return;
    if (amount < 0) this.lowest = undefined;
    else if (this.lowest?.count === this.of(domain)) this.lowest.domains--;
    this.counts[domain] = this.of(domain) + amount;
    this.total += amount;
  }
}

/** The pods that have been placed so far, as filters and scores see them. */
export class Assumed {
  private readonly tallies = new Map<Tally, DomainCounts>();
  private readonly byNode: Map<NodeInfo, readonly number[]>;

  /** Counts are by kind. */
  constructor(counts: Iterable<readonly [NodeInfo, readonly number[]]> = []) {
    this.byNode = new Map(counts);
  }

  /** By kind; empty if there are none. */
  on(node: NodeInfo): readonly number[] {
    return this.byNode.get(node) ?? NO_PODS;
  }

  countsOf(tally: Tally): DomainCounts {
    return cached(this.tallies, tally, () => {
      const counts = new DomainCounts(tally);
      for (const [node, kinds] of this.byNode) kinds.forEach((pods, kind) => counts.add(kind, node, pods));
      return counts;
    });
  }

  /** `counts` are those of the node with one pod more, or one fewer. */
  add(kind: number, node: NodeInfo, counts: readonly number[], pods: 1 | -1 = 1): void {
    this.byNode.set(node, counts);
    for (const tally of this.tallies.values()) tally.add(kind, node, pods);
  }

  /** The same for nodes that these readings cannot tell apart. Only a pod on the node itself changes it. */
  placeIn(readings: readonly Reading[], node: NodeInfo): string {
    let place = '';
    for (const { tally, topology } of readings) {
      const domain = itemAt(topology.domainOf, node.index);
      const isAlone = topology.domains[domain]?.nodes.length === 1;
      place += isAlone ? `=${this.countsOf(tally).of(domain)}` : `#${domain}`;
    }
    return place;
  }
}

export const NO_PODS: readonly number[] = [];

/** With more kinds than this, a node has pods of only a few of them. */
const FEW_KINDS = 12;
const kindsPresent = new WeakMap<readonly number[], number[]>();

/** What the pods on a node add up to, given how many there are of each kind. */
export function totalOn(here: readonly number[], perKind: readonly number[]): number {
  const present =
    here.length > FEW_KINDS && cached(kindsPresent, here, () => [...here.keys()].filter((kind) => here[kind]));
  let total = 0;
  for (let i = 0; i < (present || here).length; i++) {
    const kind = present ? (present[i] as number) : i;
    const amount = perKind[kind];
    if (amount) total += (here[kind] as number) * amount;
  }
  return total;
}
