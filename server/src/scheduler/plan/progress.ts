import { cached, itemAt, Numbering } from '../../base/collections';
import type { NodeInfo } from '../cluster';
import type { Filling } from '../placement';
import { Run } from '../run';
import { isConfined } from '../simulation';
import type { Demand, Entry } from './demand';

/** One pod and its node. */
export interface Binding {
  readonly entry: Entry;
  readonly node: NodeInfo;
}

/** The pods of a plan that have a node so far. A search places them, and takes them back. */
export class Progress {
  readonly run: Run;
  /** In the order of placing. */
  readonly bindings: Binding[] = [];
  /** Each node that has got a pod or lost one, in turn. */
  readonly changed: NodeInfo[] = [];
  private readonly placed: number[];
  private readonly parts = new Numbering<unknown>();
  private readonly contents = new WeakMap<Filling, number>();

  constructor(readonly demand: Demand) {
    this.run = new Run(demand.course);
    this.placed = demand.entries.map(() => 0);
  }

  get isComplete(): boolean {
    return this.bindings.length === this.demand.total;
  }

  /** How many of these pods have no node. */
  pending({ index, count }: Entry): number {
    return count - itemAt(this.placed, index);
  }

  /** Whether one more of them exists, and its claims can take one more pod. */
  wants(entry: Entry): boolean {
    return this.pending(entry) > 0 && this.run.wants(entry.kind);
  }

  /** Whether every filter lets one more of them on the node. */
  mayGo({ kind }: Entry, node: NodeInfo): boolean {
    const { run, demand } = this;
    return run.outcomeOn(kind, node)?.verdict === 'fits' && demand.simulation.allows(kind, node, run.assumed);
  }

  place(entry: Entry, node: NodeInfo): boolean {
    if (!this.run.place(entry.kind, node)) return false;
    this.bindings.push({ entry, node });
    this.changed.push(node);
    this.placed[entry.index] = itemAt(this.placed, entry.index) + 1;
    return true;
  }

  /** Takes back all but the first `count` pods. */
  keep(count: number): void {
    while (this.bindings.length > count) {
      const { entry, node } = this.bindings.pop() as Binding;
      this.placed[entry.index] = itemAt(this.placed, entry.index) - 1;
      this.changed.push(node);
      this.run.undo();
    }
  }

  /** The same for two nodes that are alike and hold the same, so that either may be tried for the other. */
  describeNode(node: NodeInfo): string {
    const filling = this.run.fillingOn(node);
    const held = filling && cached(this.contents, filling, () => this.parts.of(this.describeFilling(filling)));
    return `${itemAt(this.demand.sorts(), node.index)}:${held ?? ''}`;
  }

  /** The same for two states that differ only in which of two such nodes holds what. */
  describe(): string {
    const { fillings, state } = this.run.placement;
    const nodes = Array.from(fillings.keys(), (node) => this.describeNode(node)).sort();
    const ties = Array.from(state.ties.values(), ({ devices }) =>
      devices.map((device) => (isConfined(device) ? '' : this.parts.of(device))),
    );
    return `${this.placed.join()} ${nodes.join()} ${this.describeEntries(state.ledger.shared)} ${ties.join(';')}`;
  }

  /** One of each set of nodes that are the same. */
  distinct(nodes: readonly NodeInfo[]): NodeInfo[] {
    const first = new Map<string, NodeInfo>();
    for (const node of nodes) cached(first, this.describeNode(node), () => node);
    return [...first.values()];
  }

  private describeFilling({ counts, state }: Filling): string {
    return `${counts.join()} ${this.describeEntries(state.ledger.local)}`;
  }

  private describeEntries(entries: ReadonlyMap<unknown, bigint>): string {
    return Array.from(entries, ([part, amount]) => `${this.parts.of(part)}:${amount}`)
      .sort()
      .join();
  }
}
