import { closure } from '../../base/collections';
import { baseName, foldersAbove } from '../../base/paths';
import type { KustomizeGraph } from './graph';
import type { Kustomization } from './kustomization';
import { labelsAddedBy, mayPatch, namespaceSetBy } from './settings';

/** How patches, and the partial objects that kuttl and Chainsaw tests expect, are named. */
const FRAGMENT_NAME = /\/patch(es)?\/[^/]+$|(?<![a-z])(patch(es)?|asserts?)(?![a-z])[^/]*$|\/\d+-errors?\b[^/]*$/i;

/** What a build may add to a resource. */
export interface Additions {
  /** Every namespace that a build puts it in. `undefined` stands for the one that is written. */
  readonly namespaces: ReadonlySet<string | undefined>;
  /** Where labels are filled in at build time. */
  readonly labelled: ReadonlySet<'object' | 'template' | 'selector'>;
  /** Patches or replacements may fill in any field. */
  readonly patched: boolean;
  /** Kustomize reads it, as a resource or as a patch, and kubectl sees only what Kustomize writes. */
  readonly isBuilt?: boolean;
}

/** What kustomizations do with a file. */
export interface KustomizeRole extends Additions {
  /** It is merged into another object, and is not one by itself. */
  readonly patch: boolean;
  /** Whether a kustomization at or above its own folder may patch it. */
  readonly patchedFromAbove: boolean;
}

export const ANYTHING: Additions = {
  namespaces: new Set(['']),
  labelled: new Set(['object', 'template', 'selector']),
  patched: true,
  isBuilt: true,
};

const NOTHING: Additions = { namespaces: new Set([undefined]), labelled: new Set(), patched: false };

/** For what Helm or Kustomize has put out. */
export const AS_WRITTEN: KustomizeRole = { ...NOTHING, patch: false, patchedFromAbove: false };

/** These, and the components that they list, whose changes apply to the same resources. */
export function withComponents(graph: KustomizeGraph, first: Iterable<Kustomization>): Set<Kustomization> {
  return closure(first, (each) => graph.included(each).filter(({ isComponent }) => isComponent));
}

function merged(all: readonly Additions[]): Additions {
  if (all.length < 2) return all[0] ?? NOTHING;
  return {
    namespaces: new Set(all.flatMap(({ namespaces }) => [...namespaces])),
    labelled: new Set(all.flatMap(({ labelled }) => [...labelled])),
    patched: all.some(({ patched }) => patched),
  };
}

export class Roles {
  private readonly byKustomization = new Map<Kustomization, Additions>();

  constructor(private readonly graph: KustomizeGraph) {}

  of(path: string): KustomizeRole {
    const { graph } = this;
    const listing = graph.listing(path);
    const isResource = listing.length > 0;
    const isNamedPatch = graph.patchesFrom(path).length > 0;
    const patch = isNamedPatch || (!isResource && FRAGMENT_NAME.test(path));
    const above = [...foldersAbove(path)].flatMap((folder) => graph.in(folder) ?? []);
    // An optional patch is named in a comment, to be switched on.
    const isOptional = !isResource && !patch && above[0]?.document.text.includes(baseName(path)) === true;
    const additions = patch ? NOTHING : merged(listing.map((each) => this.through(each)));
    const includes = (outer: Kustomization): boolean =>
      listing.some((each) => each === outer || graph.above([each]).has(outer));
    return {
      ...additions,
      patch,
      isBuilt: isResource || isNamedPatch,
      patched: additions.patched || isOptional,
      patchedFromAbove: isOptional || (additions.patched && above.some((each) => mayPatch(each) && includes(each))),
    };
  }

  /** What a kustomization, and all that include it, add to its resources. */
  private through(kustomization: Kustomization): Additions {
    const known = this.byKustomization.get(kustomization);
    if (known) return known;
    // A cycle ends here.
    this.byKustomization.set(kustomization, NOTHING);
    const outer = merged(this.graph.includers(kustomization).map((each) => this.through(each)));
    const acting = [...withComponents(this.graph, [kustomization])];
    const namespace = acting.map(namespaceSetBy).find(Boolean);
    const labels = acting.flatMap(labelsAddedBy);
    const additions: Additions = {
      namespaces: new Set([...outer.namespaces].map((each) => each ?? namespace)),
      labelled: new Set([
        ...outer.labelled,
        ...(labels.length > 0 ? (['object'] as const) : []),
        ...(labels.some(({ inTemplates }) => inTemplates) ? (['template'] as const) : []),
        ...(labels.some(({ inSelectors }) => inSelectors) ? (['selector'] as const) : []),
      ]),
      patched: outer.patched || acting.some(mayPatch),
    };
    this.byKustomization.set(kustomization, additions);
    return additions;
  }
}
