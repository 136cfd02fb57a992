import { RESOURCE_GROUP } from '../../../kube/claims';
import { Field } from '../../../kube/field';
import { poolKey } from '../../../kube/slices';
import type { Path } from '../../../kube/value';
import type { KubeObject } from '../../../manifest/objects';
import { deviceClassNamed } from '../../../analysis/inventory';
import { fixedInventory } from '../../../analysis/inventory/ownInventory';
import { builtNamesakes, partsWith } from '../../../workspace/kustomize/together';
import { claimOf, mayShareNamespace, templateNameOf, findNamed, nearestFirst } from '../../../workspace/references';
import type { Scope } from '../../../workspace/scope';
import { CLAIM_TEMPLATE, COUNTER_SET, DEVICE_CLASS, type Sort } from './sorts';

/** Where a name is given to something. */
export interface Declaration {
  readonly object: KubeObject;
  readonly field: Field;
  readonly name: string;
}

/** The names that can be meant at one place. Nothing is looked up until it is asked. */
export interface Directory {
  readonly sort: Sort;
  /** Nearest first. A name may repeat. */
  all(): Declaration[];
  find(name: string): Declaration | undefined;
  /** All that the name stands for. Each overlay that builds the place may give it a declaration of its own. */
  findAll(name: string): Declaration[];
}

export const COMPUTE_DOMAIN = { group: 'resource.nvidia.com', kind: 'ComputeDomain' } as const;

export function declared(object: KubeObject, field: Field): Declaration[] {
  return field.string ? [{ object, field, name: field.string }] : [];
}

/** A ComputeDomain stands for the template that it makes. */
export function nameFieldOf(object: KubeObject): Field {
  return object.kind === COMPUTE_DOMAIN.kind ? templateNameOf(object) : object.root.at('metadata', 'name');
}

export function directoryOf(sort: Sort, all: () => Declaration[]): Directory {
  const findAll = (name: string): Declaration[] => all().filter((declaration) => declaration.name === name);
  return { sort, all, findAll, find: (name) => findAll(name)[0] };
}

/** The objects of a kind, as `from` sees them. */
export function objectDirectory(sort: Sort, from: KubeObject, anyScope: Scope): Directory {
  const scope = anyScope.of(from);
  const { group = '', title: kind } = sort;
  const isNamespaced = (): boolean => scope.schemas.kinds().some((info) => info.kind === kind && info.namespaced);
  const findObject = (name: string): KubeObject | undefined => {
    if (sort === CLAIM_TEMPLATE) return claimOf(from, new Field({ resourceClaimTemplateName: name }), scope)?.target;
    const inUse = sort === DEVICE_CLASS ? deviceClassNamed(scope, name)?.object : undefined;
    return inUse ?? (isNamespaced() ? findNamed(from, group, kind, name, scope) : scope.find(group, kind, name));
  };
  const findAll = (name: string): Declaration[] => {
    const built = builtNamesakes(from, group, kind, name, scope).filter((object) => object.name === name);
    const objects = built.length > 0 ? nearestFirst(built, from, (object) => object) : [findObject(name) ?? []].flat();
    return objects.map((object) => ({ object, field: nameFieldOf(object), name }));
  };
  return {
    sort,
    all: () => {
      const objects = [
        ...scope.all(group, kind),
        ...(sort === CLAIM_TEMPLATE ? scope.all(COMPUTE_DOMAIN.group, COMPUTE_DOMAIN.kind) : []),
        ...(sort === DEVICE_CLASS ? (fixedInventory(scope)?.classes ?? []) : []),
      ];
      const inReach = isNamespaced() ? objects.filter((object) => mayShareNamespace(from, object, scope)) : objects;
      return nearestFirst(inReach, from, (object) => object).flatMap((object) => declared(object, nameFieldOf(object)));
    },
    findAll,
    find: (name) => findAll(name)[0],
  };
}

export function isPatch(object: KubeObject, scope: Scope): boolean {
  return !object.document.partial && !scope.isWhole(object);
}

export function pathWithin({ root }: KubeObject, field: Field): Path {
  return field.path.slice(root.path.length);
}

/** The fields that a pattern leads to in an object, in its base if it is a patch, and in the patches beside it. */
export function fieldsInParts(object: KubeObject, scope: Scope, ...patterns: Path[]): Omit<Declaration, 'name'>[] {
  // A patch may have the items of a list in another order, or only some of them.
  const inAnyItem = patterns.map((pattern) => pattern.map((step) => (typeof step === 'number' ? '*' : step)));
  return partsWith(object, scope).flatMap((part) =>
    (part === object ? patterns : inAnyItem)
      .flatMap((pattern) => part.root.select(...pattern))
      .map((field) => ({ object: part, field })),
  );
}

/** The names that `patterns` lead to in an object and its patches; for a patch, first those in its base. */
export function partDirectory(sort: Sort, object: KubeObject, scope: Scope, ...patterns: Path[]): Directory {
  return directoryOf(sort, () =>
    fieldsInParts(object, scope, ...patterns).flatMap((each) => declared(each.object, each.field)),
  );
}

/** Whether an item may be the one of this name. An operation of a patch may give a part of an item, with no name. */
export function mayBeNamed(item: Field, name: Field): boolean {
  return item.get('name').isUnset || name.isUnset || item.get('name').value === name.value;
}

/** Those of all the slices in a slice's pool. */
export function counterSetDirectory(slice: KubeObject, scope: Scope): Directory {
  return directoryOf(COUNTER_SET, () => {
    const pool = poolKey(slice);
    const withCounters = scope
      .of(slice)
      .all(RESOURCE_GROUP, 'ResourceSlice')
      .filter((other) => other.root.at('spec', 'sharedCounters').isSet && poolKey(other) === pool);
    return [slice, ...nearestFirst(withCounters, slice, (other) => other)].flatMap((other) =>
      other.root.select('spec', 'sharedCounters', '*', 'name').flatMap((field) => declared(other, field)),
    );
  });
}
