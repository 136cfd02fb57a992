import { groupBy } from '../../base/collections';
import { checkpoint } from '../../base/interruption';
import { folderOf } from '../../base/paths';
import { finish, type Steps } from '../../base/steps';
import { InventoryBuilder } from '../../devices/inventory';
import type { Inventory } from '../../devices/inventoryModel';
import { readSchedulerProfile, SCHEDULER_CONFIG_GROUP, type SchedulerProfile } from '../../kube/schedulerProfile';
import { isMap, type ValueMap } from '../../kube/value';
import type { ManifestFile } from '../../manifest/file';
import type { ImportHeader } from '../../manifest/importHeader';
import { isDumped, type KubeObject } from '../../manifest/objects';
import type { Scope } from '../../workspace/scope';
import type { Doubt } from '../unknown';
import { gatesOf } from './gates';
import { IMPORT_FORMAT } from './importFormat';
import { doubtOf, type Flaw, illegibleIn, ofMiswritten, ofPartial } from './mistakes';
import { isPart, looksLikeDump, standsAlone } from './sources';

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
  /** Of each of its files that was imported. */
  readonly imports: readonly ImportHeader[];
  /** The cluster has pods that the inventory does not show. */
  readonly lacksPods: boolean;
  /** From a KubeSchedulerConfiguration. */
  readonly scheduler?: { readonly object: KubeObject; readonly profile: SchedulerProfile };
  /** Why nothing may be concluded from it, such as a mistake in one of its files. */
  readonly problem?: Doubt;
}

export interface InventoryFiles {
  readonly source: 'configured' | 'workspace';
  readonly files: readonly ManifestFile[];
  /** Of these, only what `standsAlone` counts. */
  readonly dumps: readonly ManifestFile[];
}

interface Built {
  readonly parts: readonly KubeObject[];
  readonly inventory: Inventory;
  readonly flaws: readonly Flaw[];
}

/** Slices that a cluster has accepted are validated again only up to this many, since that takes longer than reading. */
const MOST_REVALIDATED = 300;

/** The items of a typed list need not say what they are. */
export function withType({ root, apiVersion, kind }: KubeObject): ValueMap {
  return { ...(isMap(root.value) ? root.value : {}), apiVersion, kind };
}

function partsOf({ files, dumps }: InventoryFiles): Record<'classes' | 'parts', KubeObject[]> {
  const inFile = (file: ManifestFile): KubeObject[] =>
    file.objects.filter((object) => {
      checkpoint();
      return isPart(object);
    });
  const all = [...files.flatMap(inFile), ...dumps.flatMap(inFile).filter(standsAlone)];
  const byRole = groupBy(all, ({ kind }) => kind === 'DeviceClass');
  return { classes: byRole.get(true) ?? [], parts: byRole.get(false) ?? [] };
}

function* buildAnew(scope: Scope, parts: readonly KubeObject[]): Steps<Built> {
  const hasFewSlices = parts.filter(({ kind }) => kind === 'ResourceSlice').length <= MOST_REVALIDATED;
  const flawOf = (part: KubeObject): Flaw | undefined => {
    const { document, kind } = part;
    const isAccepted = isDumped(part);
    // What looks like a template in a dump is the text of some annotation or script.
    if (isAccepted ? document.brokenAt !== undefined : document.partial) return ofPartial(part);
    const rigour = !isAccepted ? 'all' : kind === 'ResourceSlice' && hasFewSlices ? 'accepted' : 'schema';
    const refusal = scope.refusalOf(part, rigour);
    return refusal && { document, at: refusal.path, mistake: { is: 'error', message: refusal.message } };
  };
  const builder = new InventoryBuilder(gatesOf(scope), scope.target.release);
  const flaws: Flaw[] = [];
  for (const part of parts) {
    const flaw = flawOf(part);
    if (flaw) flaws.push(flaw);
    else builder.add(withType(part), part);
    yield;
  }
  const inventory = builder.build();
  for (const { origin, reason, field } of inventory.skipped) {
    const part = origin as KubeObject;
    const mistake = field.isUnknown
      ? ({ is: 'template', part } as const)
      : ({ is: 'unreadable', part, reason } as const);
    flaws.push({ document: part.document, at: [...part.root.path, ...field.path], mistake });
  }
  return { parts, inventory, flaws };
}

/** Builds again only if the objects differ: their file may have changed elsewhere, as in a claim beside them. */
export function* build(scope: Scope, from: InventoryFiles, { parts } = partsOf(from)): Steps<Built> {
  const key = `inventory built from ${from.files.map(({ path }) => path).join('\n')}`;
  const last = scope.memo<{ built?: Built }>(key, () => ({}));
  const known = (): Built | undefined =>
    last.built?.parts.length === parts.length && last.built.parts.every((part, i) => part === parts[i])
      ? last.built
      : undefined;
  const built = known() ?? (yield* buildAnew(scope, parts));
  // A verdict may have built it while this was paused.
  return (last.built = known() ?? built);
}

/** What no lookup by kind finds. Illegible text counts only in a file that is there to be the inventory. */
function hiddenFlaws(scope: Scope, { source, files, dumps }: InventoryFiles): Flaw[] {
  const miswrittenIn = (some: readonly ManifestFile[]): ReturnType<Scope['miswritten']> =>
    scope.miswritten(new Set(some.map(({ path }) => path)));
  return [
    ...[...miswrittenIn(files), ...miswrittenIn(dumps).filter(looksLikeDump)].map(ofMiswritten),
    ...files.filter(({ imported }) => source === 'configured' || imported).flatMap(illegibleIn),
  ];
}

/** Nodes that someone wrote are idle unless Pods are written too. Real ones never are. */
function lacksPods({ nodes, slices, pods }: Inventory, headers: readonly ImportHeader[]): boolean {
  if (pods.length > 0) return false;
  if (headers.length > 0)
    return headers.some(({ formatVersion, missing }) => formatVersion < 2 || missing.includes('pods'));
  return (nodes.length > 0 ? nodes : slices).some(({ origin }) => isDumped(origin as KubeObject));
}

/** Among the inventory's own files or, for one that was found in the workspace, beside them. */
function schedulerOf(scope: Scope, { source, files }: InventoryFiles): InventoryInUse['scheduler'] {
  const kind = 'KubeSchedulerConfiguration';
  const folders = new Set(source === 'workspace' ? files.map(({ path }) => folderOf(path)) : []);
  const found = [
    ...files.flatMap(({ objects }) =>
      objects.filter((one) => one.kind === kind && one.group === SCHEDULER_CONFIG_GROUP),
    ),
    ...scope.all(SCHEDULER_CONFIG_GROUP, kind).filter(({ document }) => folders.has(folderOf(document.file))),
  ];
  return found.flatMap((object) => {
    const profile = readSchedulerProfile(object.root);
    return profile ? { object, profile } : [];
  })[0];
}

function nameOf(scope: Scope, files: readonly ManifestFile[]): string {
  const names = files.map(({ path }) => scope.displayPath(path));
  return names.length > 2 ? `${names[0]} and ${names.length - 1} more files` : names.join(', ');
}

export function readInventory(scope: Scope, from: InventoryFiles): Omit<InventoryInUse, 'isBinding'> {
  const files = [...from.files, ...from.dumps];
  const contents = partsOf(from);
  const { inventory, flaws } = finish(build(scope, from, contents));
  const headers = from.files.flatMap(({ imported }) => imported ?? []);
  const name = nameOf(scope, files);
  return {
    inventory,
    classes: contents.classes,
    source: from.source,
    name,
    files: files.map(({ path }) => path),
    isImported: headers.length > 0,
    notImported: headers.flatMap(({ missing }) => missing),
    imports: headers,
    lacksPods: lacksPods(inventory, headers),
    scheduler: schedulerOf(scope, from),
    problem: headers.some(({ formatVersion }) => formatVersion > IMPORT_FORMAT)
      ? { kind: 'newer-format', inventory: name }
      : doubtOf(scope, files, [...hiddenFlaws(scope, from), ...flaws]),
  };
}
