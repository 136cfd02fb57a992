import { alternativesOf, CLAIM_KINDS, requestsOf, RESOURCE_GROUP } from '../../kube/claims';
import type { Field } from '../../kube/field';
import { claimEntriesOf, podsOf } from '../../kube/podSpecs';
import type { Path } from '../../kube/value';
import type { KubeObject } from '../../manifest/objects';
import { mayShareNamespace, SCHEDULING_GROUP } from '../references';
import type { Scope } from '../scope';
import type { Builds } from './builds';
import { type Kustomization, select } from './kustomization';
import { patchTextOf } from './patchViews';
import type { Affix } from './settings';
import { buildsWith, patchesOf } from './together';
import { changesIdentity, relationOf, touchesOf } from './touches';

/** A name in a field that Kustomize knows nothing of, and so leaves as it is when it renames the object. */
interface Use {
  readonly object: KubeObject;
  readonly field: Field;
  readonly group: string;
  readonly kind: string;
}

export interface StaleReference extends Use {
  /** The prefix or suffix that first renames the object. */
  readonly affix: Affix;
  /** What the object is called at the end of the build. */
  readonly builtName: string;
}

function usesIn(object: KubeObject): Use[] {
  const of = (group: string, kind: string, holders: Field[], ...path: Path): Use[] =>
    holders.flatMap((holder) => holder.select(...path)).map((field) => ({ object, field, group, kind }));
  const entries = claimEntriesOf(object);
  const isClaim = object.group === RESOURCE_GROUP && CLAIM_KINDS.includes(object.kind);
  const groups = object.group === SCHEDULING_GROUP && object.kind === 'PodGroup' ? [object.root] : [];
  const specs = podsOf(object).map(({ spec }) => spec);
  return [
    ...of(RESOURCE_GROUP, 'ResourceClaim', entries, 'resourceClaimName'),
    ...of(RESOURCE_GROUP, 'ResourceClaimTemplate', entries, 'resourceClaimTemplateName'),
    ...of(RESOURCE_GROUP, 'DeviceClass', isClaim ? requestsOf(object).flatMap(alternativesOf) : [], 'deviceClassName'),
    ...of(SCHEDULING_GROUP, 'PodGroup', specs, 'schedulingGroup', 'podGroupName'),
    ...of(SCHEDULING_GROUP, 'Workload', groups, 'spec', 'podGroupTemplateRef', 'workload', 'workloadName'),
  ];
}

/** As a field spec gives it: with slashes, and without the steps into lists. */
export function specPathOf({ object, field }: Use): string {
  return field.path
    .slice(object.root.path.length)
    .filter((step) => typeof step === 'string')
    .join('/');
}

/** One build that no other includes. */
class TopBuild {
  private readonly members: ReadonlySet<Kustomization>;
  private readonly listers: readonly Kustomization[];

  constructor(
    private readonly top: Kustomization,
    private readonly builds: Builds,
    private readonly scope: Scope,
  ) {
    this.members = builds.graph.below([top]);
    this.listers = [...this.members];
  }

  get resources(): KubeObject[] {
    return this.listers.flatMap((lister) => [...this.builds.resourcesOf(lister).values()].flat());
  }

  staleIn(resource: KubeObject): StaleReference[] {
    if (this.listers.some(({ opaque }) => opaque.length > 0)) return [];
    const parts = [resource, ...patchesOf(resource, this.scope, new Set([this.top]))];
    return parts.flatMap(usesIn).flatMap((use) => {
      const renaming = this.renamingOf(use, resource);
      return renaming && !this.isConfigured(use) && !this.isRewritten(use, resource) ? [{ ...use, ...renaming }] : [];
    });
  }

  /** `undefined` unless the name stands for an object of the build, and nothing is called so afterwards. */
  private renamingOf(
    { field, group, kind }: Use,
    from: KubeObject,
  ): Pick<StaleReference, 'affix' | 'builtName'> | undefined {
    const { builds, scope } = this;
    const name = field.string ?? '';
    const renamings = this.listers.flatMap((lister) =>
      (builds.resourcesOf(lister).get(name) ?? [])
        .filter((each) => each.group === group && each.kind === kind && mayShareNamespace(from, each, scope))
        .map((named) => {
          const affixes = builds.reachOf(lister).affixes.filter(({ owner }) => this.members.has(owner));
          const builtName = affixes.reduce((inner, { prefix, suffix }) => prefix + inner + suffix, name);
          const isPatched = builds.amendmentsOf(named).flatMap(touchesOf).some(changesIdentity);
          return affixes[0] && !isPatched ? { affix: affixes[0], builtName } : undefined;
        }),
    );
    return renamings.includes(undefined) ? undefined : renamings[0];
  }

  private isConfigured(use: Use): boolean {
    const isFor = (field: Field, kind: string): boolean => (field.get('kind').string ?? kind) === kind;
    return this.listers
      .flatMap(({ configurations }) => configurations.flatMap((each) => select(each, 'nameReference.*')))
      .flatMap(({ field }) => (isFor(field, use.kind) ? field.select('fieldSpecs', '*') : []))
      .some(
        (spec) => isFor(spec, use.object.kind) && spec.get('path').string?.replace(/^\/|\[\]/g, '') === specPathOf(use),
      );
  }

  /** Another patch, or a replacement, may put the right name there. */
  private isRewritten({ object, field }: Use, resource: KubeObject): boolean {
    const path = field.path.slice(object.root.path.length);
    return this.builds
      .amendmentsOf(resource)
      .filter(({ owner, form }) => this.members.has(owner) && form !== 'field-spec')
      .flatMap(touchesOf)
      .filter(({ document, effect }) => effect !== 'read' && document !== patchTextOf(object.document))
      .some((touch) => touch.path.at(-1) !== -1 && relationOf(touch, path, object.root.value) !== undefined);
  }
}

function topBuilds(hosts: Iterable<Kustomization>, builds: Builds, scope: Scope): TopBuild[] {
  return [...hosts].filter((each) => builds.graph.isTop(each)).map((top) => new TopBuild(top, builds, scope));
}

/** The references of a resource that some build leaves pointing at nothing. */
export function staleReferencesIn(resource: KubeObject, scope: Scope): StaleReference[] {
  const builds = scope.kustomizations.buildsAround(resource.document.file);
  if (builds.reachesOf(resource.document.file).every(({ affixes }) => affixes.length === 0)) return [];
  return topBuilds(buildsWith(resource.document, scope), builds, scope).flatMap((build) => build.staleIn(resource));
}

/** Those that the prefixes and suffixes of one kustomization leave so. */
export function staleReferencesBy(owner: Kustomization, scope: Scope): StaleReference[] {
  const builds = scope.kustomizations.buildsAround(owner.document.file);
  return topBuilds(builds.graph.above([owner]), builds, scope)
    .flatMap((build) => {
      const { resources } = build;
      const mayHaveAny = resources.some(({ group }) => group === RESOURCE_GROUP || group === SCHEDULING_GROUP);
      return mayHaveAny ? resources.flatMap((resource) => build.staleIn(resource)) : [];
    })
    .filter(({ affix }) => affix.owner === owner);
}
