import { classOf } from '../analysis/inventory/classes';
import { readInventory } from '../analysis/inventory/reading';
import { isPart } from '../analysis/inventory/sources';
import { groupBy } from '../base/collections';
import { counted } from '../base/words';
import { draftSchema } from '../devices/draftSchema';
import type { Slice } from '../devices/inventoryModel';
import type { Field } from '../kube/field';
import type { Path, ValueMap } from '../kube/value';
import { newDocument } from '../manifest/edit/newDocument';
import type { KubeObject } from '../manifest/objects';
import { doubtText } from '../wording/unknown';
import type { Scope } from '../workspace/scope';

export interface SchemaDraft {
  readonly driver: string;
  /** One YAML document. */
  readonly text: string;
}

/** A name, a type and each attribute of a device get one line. */
function isOneLine([section, ...rest]: Path): boolean {
  return section === 'sample' ? rest.length > 3 : section !== 'deviceClasses' && rest.length > 0;
}

function textOf(schema: ValueMap, devices: number): string {
  const comments = [
    `A Kubefit driver schema, drafted from ${counted(devices, 'device')}. Names that it does not list are reported:`,
    'add those that other hardware or settings bring, or set `open: true`.',
    ...('deviceClasses' in schema ? [] : ['List the classes that the driver installs under `deviceClasses`.']),
    "The sample holds real devices' IDs.",
  ];
  return comments.map((line) => `# ${line}\n`).join('') + newDocument(schema, isOneLine);
}

/** A first schema for each driver that has devices in these files, or why the files cannot be used. */
export function schemaDrafts(paths: readonly string[], scope: Scope): SchemaDraft[] | { readonly problem: string } {
  const all = paths.flatMap((path) => scope.fileAt(path) ?? []);
  const isSlice = (object: KubeObject): boolean => object.kind === 'ResourceSlice' && isPart(object);
  const miswritten = scope.miswritten(new Set(paths)).filter(({ kind }) => kind === 'ResourceSlice');
  const files = all.filter(
    ({ path, objects, unreadable }) =>
      objects.some(isSlice) || unreadable !== undefined || miswritten.some(({ document }) => document.file === path),
  );
  const { inventory, problem } = readInventory(scope, { source: 'configured', files, dumps: [] });
  if (problem) return { problem: doubtText(problem) };
  const classes = all
    .flatMap(({ objects }) => objects.filter((object) => object.kind === 'DeviceClass' && isPart(object)))
    .flatMap((object) => classOf(scope, object) ?? []);
  const specOf = ({ origin }: Slice): Field => (origin as KubeObject).root.get('spec');
  return [...groupBy(inventory.slices, ({ driver }) => driver)].flatMap(([driver, slices]) => {
    const devices = slices.flatMap((slice) => slice.devices);
    if (devices.length === 0) return [];
    return { driver, text: textOf(draftSchema({ driver, slices, devices, classes, specOf }), devices.length) };
  });
}
