import { INVENTORY_KINDS, buildInventory } from '../../devices/inventory';
import type { Inventory } from '../../devices/inventoryModel';
import { isMap, type ValueMap } from '../../kube/value';
import type { ManifestFile } from '../../manifest/file';
import type { KubeObject } from '../../manifest/objects';
import { distance, folderOf } from '../paths';
import { RESOURCE_GROUP } from '../references';
import type { Scope } from '../scope';
import { gatesOf } from './gates';
import { IMPORT_FORMAT, importHeaderOf } from './importFormat';
import { hasSlices, slicePlaces, type SlicePlace } from './slicePlaces';

export const SAMPLE_PREFIX = 'sample:';

/** An inventory and where it comes from. The `origin` of each part of the user's own is its `KubeObject`. */
export interface InventoryInUse {
  /** Its `classes` are left empty, so that editing a class does not rebuild it. */
  readonly inventory: Inventory;
  readonly classes: readonly KubeObject[];
  readonly source: 'configured' | 'workspace' | 'sample';
  /** A sample's name, or the files as the user knows them. */
  readonly name: string;
  readonly files: readonly string[];
  /** Near enough to be the cluster that the file is meant for, so that a misfit is a warning. */
  readonly isBinding: boolean;
  /** It was imported, so it lists every DeviceClass of its cluster. */
  readonly isImported: boolean;
  readonly notImported: readonly string[];
  /** Objects that are templated or that the API server would refuse. */
  readonly leftOut: readonly KubeObject[];
  /** Why nothing may be concluded from it, with the next step. */
  readonly problem?: string;
}

/** More objects than this came from a cluster, which has checked them already. */
const MOST_CHECKED = 300;

function isPart({ group, kind, root }: KubeObject): boolean {
  if (!INVENTORY_KINDS.has(kind) || group !== (kind === 'Node' ? '' : RESOURCE_GROUP)) return false;
  return kind !== 'ResourceClaim' || root.at('status', 'allocation').isSet;
}

/** Builds again only if the objects differ: their file may have changed elsewhere, as in a claim beside them. */
function build(scope: Scope, key: string, parts: readonly KubeObject[]): Inventory {
  const last = scope.memo<{ parts?: readonly KubeObject[]; inventory?: Inventory }>(`built ${key}`, () => ({}));
  if (last.inventory && last.parts?.length === parts.length && last.parts.every((part, i) => part === parts[i]))
    return last.inventory;
  last.parts = parts;
  const objects = parts.map((origin) => ({ origin, value: withType(origin) }));
  return (last.inventory = buildInventory(objects, gatesOf(scope)));
}

/** The items of a typed list need not say what they are. */
export function withType({ root, apiVersion, kind }: KubeObject): ValueMap {
  return { ...(isMap(root.value) ? root.value : {}), apiVersion, kind };
}

function nameOf(scope: Scope, files: readonly ManifestFile[]): string {
  const names = files.map(({ path }) => scope.displayPath(path));
  return names.length > 2 ? `${names[0]} and ${names.length - 1} more files` : names.join(', ');
}

function fromFiles(scope: Scope, key: string, files: readonly ManifestFile[]): Omit<InventoryInUse, 'isBinding'> {
  const objects = files.flatMap((file) => file.objects.filter(isPart));
  const parts = objects.filter(({ kind }) => kind !== 'DeviceClass');
  const isUsable = (part: KubeObject): boolean =>
    !part.document.partial && (parts.length > MOST_CHECKED || !scope.isRefused(part));
  const headers = files.flatMap(({ text }) => importHeaderOf(text) ?? []);
  const inventory = build(scope, key, parts.filter(isUsable));
  const name = nameOf(scope, files);
  return {
    inventory,
    classes: objects.filter(({ kind }) => kind === 'DeviceClass'),
    source: 'workspace',
    name,
    files: files.map(({ path }) => path),
    isImported: headers.length > 0,
    notImported: headers.flatMap(({ missing }) => missing),
    leftOut: [
      ...parts.filter((part) => !isUsable(part)),
      ...inventory.skipped.map(({ origin }) => origin as KubeObject),
    ],
    problem: headers.some(({ formatVersion }) => formatVersion > IMPORT_FORMAT)
      ? `\`${name}\` was imported by a newer Kubefit. Update Kubefit, or import it again.`
      : undefined,
  };
}

/** The files of the `inventory` setting or flag. */
export function configuredInventory(scope: Scope): InventoryInUse | undefined {
  const patterns = scope.config.inventory.filter((entry) => !entry.startsWith(SAMPLE_PREFIX));
  if (patterns.length === 0) return undefined;
  return scope.memo('configured inventory', () => {
    const missing = patterns.find((pattern) => scope.filesMatching(pattern).length === 0);
    const found = fromFiles(scope, 'configured', [...new Set(patterns.flatMap((entry) => scope.filesMatching(entry)))]);
    const problem =
      missing === undefined
        ? found.problem
        : `The inventory \`${scope.displayPath(missing)}\` matches no file. Correct the \`inventory\` setting.`;
    const name = found.name || patterns.map((pattern) => scope.displayPath(pattern)).join(', ');
    return { ...found, name, source: 'configured', isBinding: true, problem };
  });
}

function fromPaths(scope: Scope, paths: readonly string[]): Omit<InventoryInUse, 'isBinding'> {
  const key = paths.join('\n');
  return scope.memo(`inventory in ${key}`, () =>
    fromFiles(
      scope,
      key,
      paths.flatMap((path) => scope.fileAt(path) ?? []),
    ),
  );
}

function inSameFile(scope: Scope): InventoryInUse | undefined {
  const found = hasSlices(scope, scope.file) ? fromPaths(scope, [scope.file]) : undefined;
  return found?.inventory.slices.length ? { ...found, isBinding: true } : undefined;
}

function inNearestFolder(scope: Scope, drivers: readonly string[]): InventoryInUse | undefined {
  const away = ({ paths }: SlicePlace): number => distance(scope.file, paths[0] ?? '');
  const places = slicePlaces(scope).filter((place) => drivers.every((driver) => place.drivers.has(driver)));
  for (const { paths } of places.sort((a, b) => away(a) - away(b))) {
    const found = fromPaths(scope, paths);
    const { slices, drivers: published } = found.inventory;
    if (slices.length > 0 && drivers.every((driver) => published.has(driver)))
      return { ...found, isBinding: folderOf(paths[0] ?? '') === folderOf(scope.file) };
  }
  return undefined;
}

/** The inventory that applies to a file whatever drivers it needs: the configured one, else its own slices. */
export function fixedInventory(scope: Scope): InventoryInUse | undefined {
  return scope.config.inventory.length > 0 ? configuredInventory(scope) : inSameFile(scope);
}

/** The user's own inventory for something that needs `drivers`. Never a sample. */
export function ownInventory(scope: Scope, drivers: readonly string[]): InventoryInUse | undefined {
  return fixedInventory(scope) ?? (scope.config.inventory.length > 0 ? undefined : inNearestFolder(scope, drivers));
}
