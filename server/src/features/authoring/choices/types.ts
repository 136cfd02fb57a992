import { groupBy } from '../../../base/collections';
import { groupOf, type KindInfo } from '../../../kube/apiSchemas';
import { kindDefinedBy } from '../../../kube/definitions';
import type { Field } from '../../../kube/field';
import type { Scope } from '../../../workspace/scope';
import { type Markdown, paragraphs } from '../../markdown';
import { describe } from '../describe';
import { availability, bestFirst } from '../shapes/kinds';
import { shapeOf } from '../shapes/shape';
import type { Choice } from './choice';

/** What an object may hold before it says what it is. Any other key makes it some other tool's YAML. */
const COMMON_KEYS = ['apiVersion', 'kind', 'metadata', 'spec', 'status', 'data'];

/** Kubernetes' own kinds, and those that the CRDs in view serve. No schema is read for this. */
function knownKinds(scope: Scope): readonly KindInfo[] {
  const { named, found } = scope.crds();
  const custom = [...named, ...found].flatMap((definition) => {
    const { kind = '', namespaced = true, versions = [] } = kindDefinedBy(definition.outline ?? definition.root) ?? {};
    return versions
      .filter(({ isServed }) => isServed)
      .map(({ apiVersion, isDeprecated }) => ({ apiVersion, kind, namespaced, isDeprecated, servedByDefault: true }));
  });
  const copies = groupBy(custom, ({ apiVersion, kind }) => `${apiVersion} ${kind}`);
  return [...scope.schemas.kinds(), ...[...copies.values()].flatMap((same) => same.slice(0, 1))];
}

/** Whether a map that is not an object of a known kind looks set to become one. */
export function mayBecomeObject(keys: readonly string[], root: Field, scope: Scope): boolean {
  const [apiVersion, kind] = [root.get('apiVersion').string, root.get('kind').string];
  if (apiVersion !== undefined && /^([^/]+\/)?v\d/.test(apiVersion)) {
    const group = groupOf(apiVersion);
    if (!scope.schemas.isBuiltInGroup(group))
      return knownKinds(scope).some((info) => groupOf(info.apiVersion) === group);
    if (apiVersion.includes('/')) return true;
  }
  if (kind !== undefined && knownKinds(scope).some((info) => info.kind === kind)) return true;
  const hasType = keys.includes('apiVersion') || keys.includes('kind');
  return keys.every((key) => COMMON_KEYS.includes(key)) && (hasType || keys.length === 0);
}

export function describeKind(info: KindInfo, scope: Scope, ownOnly: boolean): Markdown {
  const shape = shapeOf(scope, scope.schemas.schemaOf(info.apiVersion, info.kind));
  return paragraphs(shape && describe(shape, undefined, scope, ownOnly), availability(info));
}

/** Those of the object's version; without one, each kind in its best version. */
export function kindsFor(root: Field, scope: Scope): KindInfo[] {
  const apiVersion = root.get('apiVersion').string;
  const kinds = bestFirst(knownKinds(scope)).filter((info) => (apiVersion ?? info.apiVersion) === info.apiVersion);
  return kinds
    .filter((info) => kinds.find(({ kind }) => kind === info.kind) === info)
    .sort((a, b) => a.kind.localeCompare(b.kind));
}

/** Those that have the object's kind, or all while it has none. */
export function versionChoices(root: Field, scope: Scope): Choice[] {
  const kind = root.get('kind').string;
  const all = knownKinds(scope);
  const kinds = all.filter((info) => (kind ?? info.kind) === info.kind);
  return kinds
    .filter((info) => kinds.find(({ apiVersion }) => apiVersion === info.apiVersion) === info)
    .sort((a, b) => Number(b.servedByDefault) - Number(a.servedByDefault) || byGroupThenMaturity(a, b))
    .map((info) => {
      const siblings = kinds.filter(({ apiVersion }) => apiVersion === info.apiVersion);
      const deprecated = siblings.every(({ isDeprecated }) => isDeprecated);
      return {
        value: info.apiVersion,
        detail: siblings.map((sibling) => sibling.kind).join(', '),
        documentation: availability(siblings.find((sibling) => sibling.isDeprecated === deprecated) ?? info),
        deprecated,
      };
    });
}

function byGroupThenMaturity(a: KindInfo, b: KindInfo): number {
  return groupOf(a.apiVersion).localeCompare(groupOf(b.apiVersion)) || (bestFirst([a, b])[0] === a ? -1 : 1);
}
