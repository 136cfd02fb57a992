import { groupBy, sum } from '../../base/collections';
import { distance, folderOf, foldersAbove, baseName, isWithin } from '../../base/paths';
import type { Steps } from '../../base/steps';
import type { Inventory } from '../../devices/inventoryModel';
import type { ManifestFile } from '../../manifest/file';
import { prepareInventory } from '../../scheduler/snapshot';
import type { Scope } from '../../workspace/scope';
import type { Doubt } from '../unknown';
import { build, type InventoryFiles, type InventoryInUse, readInventory } from './reading';
import { ANY, type InventorySource, inventorySources, sourceInFile } from './sources';

export type { InventoryInUse };

export const SAMPLE_PREFIX = 'sample:';

/** What lies below one of these shows or tests something, and is not the cluster of the manifests outside. */
const SIDE_FOLDERS = ['docs', 'examples', 'demo', 'test', 'testdata'];

/** An inventory of fewer documents is built when it is first needed. */
const FEWEST_PREPARED = 300;

function configuredPatterns({ config }: Scope): string[] {
  return config.inventory.filter((entry) => !entry.startsWith(SAMPLE_PREFIX));
}

function configuredFiles(scope: Scope): InventoryFiles {
  const files = new Set(configuredPatterns(scope).flatMap((pattern) => scope.filesMatching(pattern)));
  return { source: 'configured', files: [...files], dumps: [] };
}

/** The files of the `inventory` setting or flag. */
function configuredInventory(scope: Scope): InventoryInUse | undefined {
  const patterns = configuredPatterns(scope);
  if (patterns.length === 0) return undefined;
  if (scope.release) return configuredInventory(scope.unrendered);
  return scope.memo('configured inventory', () => {
    const missing = patterns.find((pattern) => scope.filesMatching(pattern).length === 0);
    const found = readInventory(scope, configuredFiles(scope));
    const problem: Doubt | undefined =
      missing === undefined ? found.problem : { kind: 'no-file', inventory: scope.displayPath(missing) };
    const name = found.name || patterns.map((pattern) => scope.displayPath(pattern)).join(', ');
    return { ...found, name, isBinding: true, problem };
  });
}

function filesOf(scope: Scope, { paths, dumps }: InventorySource): InventoryFiles {
  const at = (some: readonly string[]): ManifestFile[] => some.flatMap((path) => scope.fileAt(path) ?? []);
  return { source: 'workspace', files: at(paths), dumps: at(dumps) };
}

/** `undefined` unless it `serves`. One with a mistake is taken to, so that no other answers in its place. */
function fromSource(
  scope: Scope,
  source: InventorySource,
  serves: (inventory: Inventory) => boolean,
): Omit<InventoryInUse, 'isBinding'> | undefined {
  const key = `inventory in ${source.paths.join('\n')} with ${source.dumps.join('\n')}`;
  const shared = [...source.paths, ...source.dumps].includes(scope.file) ? scope : scope.unrendered;
  const found = shared.memo(key, () => readInventory(shared, filesOf(shared, source)));
  const { inventory, problem } = found;
  const isTemplate = problem?.kind === 'broken-inventory' && problem.mistake.is === 'template';
  return serves(inventory) || (problem && !isTemplate) ? found : undefined;
}

function inSameFile(scope: Scope): InventoryInUse | undefined {
  const source = sourceInFile(scope);
  const found = source?.drivers.size ? fromSource(scope, source, ({ slices }) => slices.length > 0) : undefined;
  return found && { ...found, isBinding: true };
}

/** A side folder that holds both the workspace and the file says nothing about the dump. */
function isMeantFor({ file, config }: Scope, path: string): boolean {
  if (isWithin(file, folderOf(path) ?? path)) return true;
  const holdsAll = (folder: string): boolean =>
    isWithin(file, folder) && config.roots.some((root) => isWithin(root, folder));
  return [...foldersAbove(path)].every((folder) => !SIDE_FOLDERS.includes(baseName(folder)) || holdsAll(folder));
}

function nearestFirst(scope: Scope, sources: readonly InventorySource[]): InventorySource[] {
  const away = ({ paths }: InventorySource): number => distance(scope.file, paths[0] ?? '');
  return sources
    .filter(({ paths: [path = ''] }) => path === scope.file || isMeantFor(scope, path))
    .sort((a, b) => away(a) - away(b));
}

/** Where one folder holds several clusters, an imported one is the user's; failing that, any is a guess. */
function inNearestFolder(
  scope: Scope,
  candidates: readonly InventorySource[],
  serves: (inventory: Inventory) => boolean,
): InventoryInUse | undefined {
  for (const [home, rivals] of groupBy(nearestFirst(scope, candidates), ({ paths }) => folderOf(paths[0] ?? ''))) {
    const usable = rivals.flatMap((source) => fromSource(scope, source, serves) ?? []);
    const imported = usable.filter(({ isImported }) => isImported);
    const [found, ...others] = imported.length > 0 ? imported : usable;
    if (found) return { ...found, isBinding: others.length === 0 && scope.folders.has(home) };
  }
  return undefined;
}

function hasAll(offered: ReadonlySet<string>, wanted: readonly string[]): boolean {
  return offered.has(ANY) || wanted.every((name) => offered.has(name));
}

/** The inventory that applies to a file whatever drivers it needs: the configured one, else its own slices. */
export function fixedInventory(scope: Scope): InventoryInUse | undefined {
  return scope.config.inventory.length > 0 ? configuredInventory(scope) : inSameFile(scope);
}

/** False if no inventory can be near enough for a warning, whatever drivers are needed. It is quick to tell. */
export function mayHaveBindingInventory(scope: Scope): boolean {
  const { inventory } = scope.config;
  if (inventory.length > 0) return inventory.some((entry) => !entry.startsWith(SAMPLE_PREFIX));
  const folders = scope.memo(
    'folders with inventories',
    () => new Set(inventorySources(scope).map(({ paths }) => folderOf(paths[0] ?? ''))),
  );
  return [...scope.folders].some((folder) => folders.has(folder));
}

/**
 * The user's own inventory for something that needs `drivers`. Never a sample. Of the clusters in one folder, those
 * that offer `resources` too come first.
 */
export function ownInventory(
  scope: Scope,
  drivers: readonly string[],
  resources: readonly string[] = [],
): InventoryInUse | undefined {
  const fixed = fixedInventory(scope);
  if (fixed || scope.config.inventory.length > 0) return fixed;
  const hasDrivers = (some: Pick<InventorySource, 'drivers'>): boolean =>
    some.drivers.size > 0 && hasAll(some.drivers, drivers);
  const candidates = inventorySources(scope).filter(hasDrivers);
  const whole = candidates.filter((source) => hasAll(source.resources, resources));
  const [best, any] = [whole, candidates].map((some) => inNearestFolder(scope, some, hasDrivers));
  return best?.isBinding || !any?.isBinding ? (best ?? any) : any;
}

/** The same for pods that need no slices, only Nodes that offer `resources`. */
export function ownNodes(scope: Scope, resources: readonly string[]): InventoryInUse | undefined {
  const fixed = fixedInventory(scope);
  if (fixed || scope.config.inventory.length > 0) return fixed;
  const hasNodes = ({ nodes }: Inventory): boolean => nodes.length > 0;
  const own = sourceInFile(scope);
  const candidates = inventorySources(scope).filter((source) => hasAll(source.resources, resources));
  return (
    inNearestFolder(scope, own && hasAll(own.resources, resources) ? [own] : [], hasNodes) ??
    inNearestFolder(scope, candidates, hasNodes)
  );
}

/** Does ahead, in steps, what the first verdict on a large inventory would do in one go. */
export function* prepareOwnInventory(scope: Scope): Steps {
  const [nearest] = scope.config.inventory.length > 0 ? [] : nearestFirst(scope, inventorySources(scope));
  const from = nearest ? filesOf(scope, nearest) : configuredFiles(scope);
  if (sum([...from.files, ...from.dumps], ({ documents }) => documents.length) < FEWEST_PREPARED) return;
  yield* prepareInventory((yield* build(scope, from)).inventory);
}
