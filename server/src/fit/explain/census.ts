import type { Host } from '../cluster';
import type { Grouping } from '../groups';
import type { Unit } from '../stock';

/** The devices on some nodes, with one unit standing for all that a workload cannot tell from it. */
export interface Census {
  readonly entries: readonly { readonly unit: Unit; readonly devices: number }[];
  /** For each kind of node, the entry of each device in its reach. */
  readonly nodes: readonly (readonly number[])[];
}

/** `grouping` must count held devices. */
export function censusOf(grouping: Grouping, admits: (host: Host) => boolean): Census {
  const entries: { unit: Unit; devices: number }[] = [];
  const entryOfSort: number[] = [];
  const counted = new Set<Unit>();
  const nodes: number[][] = [];
  for (const group of grouping.groups) {
    let hosts = 0;
    for (const host of group.hosts) if (admits(host)) hosts++;
    if (hosts === 0) continue;
    const inReach: number[] = [];
    const sorts = grouping.sortsOf(group);
    group.units.forEach((unit, position) => {
      if (group.foreign.size > 0 && group.foreign.has(unit)) return;
      const index = (entryOfSort[sorts[position] ?? 0] ??= entries.push({ unit, devices: 0 }) - 1);
      const entry = entries[index];
      if (entry) entry.devices += unit.holding.isShared ? Number(counted.size < counted.add(unit).size) : hosts;
      inReach.push(index);
    });
    nodes.push(inReach);
  }
  return { entries, nodes };
}
