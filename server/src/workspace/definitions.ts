import { servedVersion } from '../apiserver/custom/customDryRun';
import { isWithin } from '../base/paths';
import type { KubeObject } from '../manifest/objects';
import { templateShapes } from '../manifest/templatedObjects';
import type { Scope } from './scope';

/** The CRDs by which a custom resource is judged. */
export interface Definitions {
  /** The nearest first. Those that serve the object's version, if any does. Only the first has surely been read. */
  readonly copies: readonly [KubeObject, ...KubeObject[]];
  /** The cluster has the first one, or gets it with the object. Otherwise it is merely in the workspace. */
  readonly isInForce: boolean;
}

type Typed = Pick<KubeObject, 'apiVersion' | 'group' | 'kind'>;

/** The chart whose `crds` or `templates` folder has a file. */
function chartOf(file: string, folder: 'crds' | 'templates'): string | undefined {
  const end = file.lastIndexOf(`/${folder}/`);
  return end < 0 ? undefined : file.slice(0, end);
}

/** Helm installs the `crds` folder of a chart and of its subcharts with the templates of them all. */
function comesWithChart({ document }: KubeObject, scope: Scope): boolean {
  const [a, b] = [chartOf(document.file, 'crds'), chartOf(scope.file, 'templates')];
  return a !== undefined && b !== undefined && (a === b || isWithin(a, `${b}/charts`) || isWithin(b, `${a}/charts`));
}

/** Neither a syntax error, a template nor its being a patch hides a part of its schemas. It is read to tell. */
export function isLegible(definition: KubeObject, scope: Scope): boolean {
  return scope.memoFor(definition, 'legible', () => {
    const { document, root } = definition;
    const isHidden = document.brokenAt !== undefined || templateShapes(definition, root.at('spec', 'versions'));
    return !isHidden && !scope.isPatch(definition);
  });
}

export function definitionsOf(object: Typed, scope: Scope): Definitions | undefined {
  const { group, kind } = object;
  if (!group.includes('.') || scope.schemas.isBuiltInGroup(group)) return undefined;
  const { named, found } = scope.crds(`${group}/${kind}`);
  const isImported = ({ document }: KubeObject): boolean => document.isImported;
  const sources = [
    found.filter((copy) => copy.document.file === scope.file || comesWithChart(copy, scope)),
    named,
    // A copy in the workspace may be about to replace the imported one.
    found.toSorted((a, b) => Number(isImported(b)) - Number(isImported(a))),
  ];
  for (const source of sources) {
    const serving = source.filter((copy) => servedVersion(object, copy.outline ?? copy.root));
    const copies = serving.length > 0 ? serving : source;
    const first = copies.find((copy) => isLegible(copy, scope));
    if (!first) continue;
    const isInForce = source !== sources.at(-1) || isImported(first);
    return { copies: [first, ...copies.slice(copies.indexOf(first) + 1)], isInForce };
  }
  return undefined;
}
