import { cached } from '../../base/collections';
import type { KustomizeGraph } from './graph';
import type { Kustomization } from './kustomization';
import { withComponents } from './roles';
import { type AddedLabels, type Affix, affixesOf, labelsAddedBy, namespaceSetBy } from './settings';

/** What has been put around a name. */
export interface Naming {
  readonly prefix: string;
  readonly suffix: string;
}

/** A cycle of includes would add prefixes without end. */
const MOST_NAMINGS = 64;
const AS_WRITTEN: Naming = { prefix: '', suffix: '' };

/** The name that `naming` turns into `name`, if any. */
export function withoutNaming(name: string, { prefix, suffix }: Naming): string | undefined {
  const fits = name.length > prefix.length + suffix.length && name.startsWith(prefix) && name.endsWith(suffix);
  return fits ? name.slice(prefix.length, name.length - suffix.length) : undefined;
}

/** All that acts on the resources of one kustomization: itself, those that include it, and their components. */
export class Reach {
  /** For each, every form that a name has had by then. Kustomize selects by any of them. */
  private readonly namings = new Map<Kustomization, Map<string, Naming>>();
  readonly affixes: Affix[] = [];
  readonly labels: readonly AddedLabels[];
  readonly namespaces: ReadonlySet<string>;

  constructor(graph: KustomizeGraph, first: Kustomization) {
    const visited = new Map<Kustomization, Set<string>>();
    const waiting: [Kustomization, Naming[]][] = [[first, [AS_WRITTEN]]];
    for (const [host, earlier] of waiting) {
      const seen = cached(visited, host, () => new Set());
      const key = JSON.stringify(earlier);
      if (seen.has(key) || seen.size >= MOST_NAMINGS) continue;
      const acting = [...withComponents(graph, [host])];
      const affixes = acting.toReversed().flatMap(affixesOf);
      if (seen.size === 0) this.affixes.push(...affixes);
      seen.add(key);
      const history = [...earlier];
      for (const { prefix, suffix } of affixes) {
        const last = history.at(-1) ?? AS_WRITTEN;
        history.push({ prefix: prefix + last.prefix, suffix: last.suffix + suffix });
      }
      for (const each of acting) {
        const known = cached(this.namings, each, () => new Map<string, Naming>());
        for (const naming of history) known.set(`${naming.prefix}/${naming.suffix}`, naming);
      }
      for (const includer of graph.includers(host)) waiting.push([includer, history]);
    }
    this.labels = this.acting.flatMap(labelsAddedBy);
    this.namespaces = new Set(this.acting.flatMap((each) => namespaceSetBy(each) ?? []));
  }

  get acting(): Kustomization[] {
    return [...this.namings.keys()];
  }

  namingsIn(owners: Iterable<Kustomization>): Naming[] {
    return [...owners].flatMap((owner) => this.namingsAt(owner));
  }

  /** None if it does not act on these resources. */
  namingsAt(owner: Kustomization): Naming[] {
    return [...(this.namings.get(owner)?.values() ?? [])];
  }
}
