import { cached, groupBy, itemAt } from '../../base/collections';
import type { Field } from '../../kube/field';
import { childOf, isMap, type Path, type Value } from '../../kube/value';
import { operationsIn } from '../../manifest/jsonPatch';
import type { FieldAmendment, PatchAmendment } from './amendments';
import type { Written } from './kustomization';
import type { Reach } from './reach';

/** The item of a list whose `key` has this value, or any item. */
export interface Item {
  readonly key?: string;
  readonly value?: string;
}

export type Step = string | number | Item;

/** A field of a resource that a build reads or changes. `field` is the text that says so. */
export interface Touch extends Written {
  readonly path: readonly Step[];
  /** `set` writes one scalar, `replace` anything that may hold other fields. */
  readonly effect: 'set' | 'replace' | 'delete' | 'read';
  /** The path leaves out the steps into lists, as a field spec does. */
  readonly skipsItems?: boolean;
}

const IDENTITY = /^(apiVersion|kind|metadata(\.name(space)?))$/;

/** Each value of a strategic merge patch. */
export function leavesOf({ document, field: root }: Written): Touch[] {
  const touches: Touch[] = [];
  const visit = (field: Field, path: readonly Step[]): void => {
    if (path.length <= 2 && IDENTITY.test(path.map((step) => (typeof step === 'string' ? step : '')).join('.'))) return;
    const add = (effect: Touch['effect']): number => touches.push({ document, field, path, effect });
    const children = field.children();
    if (field.value === null || field.has('$patch')) add('delete');
    else if (children.length === 0) add(typeof field.value === 'object' || field.isUnknown ? 'replace' : 'set');
    for (const child of children) {
      const name = child.get('name').string;
      const step = typeof child.key === 'string' ? child.key : name === undefined ? {} : { key: 'name', value: name };
      if (child.key !== '$patch') visit(child, [...path, step]);
    }
  };
  visit(root, []);
  return touches;
}

/** The parts of a replacement's path, such as `spec.containers.[name=main].image`, as they are written. */
export function dottedSegments(text: string): string[] {
  return text.match(/\[[^\]]*\]|(?:\\\.|[^.[])+/g) ?? [];
}

function dottedStep(segment: string): Step {
  const [, inside = segment] = /^\[(.*)\]$/.exec(segment) ?? [];
  const [, key, value] = (inside !== segment && /^([^=]*)=(.*)$/.exec(inside)) || [];
  if (key !== undefined) return { key, value };
  return inside === '*' ? {} : /^\d+$/.test(inside) ? Number(inside) : inside.replaceAll('\\.', '.');
}

export function touchesOf(amendment: FieldAmendment | Omit<PatchAmendment, 'owner'>): Touch[] {
  if ('patch' in amendment) {
    const { document } = amendment;
    if (amendment.form === 'merge') return leavesOf({ document, field: document.root });
    return operationsIn(document).flatMap(({ field, op, to, from }): Touch[] => {
      const isScalar = (op === 'add' || op === 'replace') && typeof field.get('value').value !== 'object';
      const effect = op === 'remove' ? 'delete' : op === 'test' ? 'read' : isScalar && to ? 'set' : 'replace';
      const source: Touch[] = from ? [{ document, field: from.field, path: from.path, effect: 'read' }] : [];
      return [{ document, field: field.get('path'), path: to?.path ?? [], effect }, ...source];
    });
  }
  const { form, paths, selection } = amendment;
  const { document, field } = selection;
  if (form === 'replicas') return [{ document, field, path: ['spec', 'replicas'], effect: 'set' }];
  return paths.map((written): Touch => {
    const text = written.field.string ?? '';
    if (form !== 'field-spec')
      return { ...written, path: dottedSegments(text).map(dottedStep), effect: form === 'copy' ? 'read' : 'set' };
    const path = text.split(/(?<!\\)\//).filter(Boolean);
    return { ...written, path: path.map((step) => step.replace(/\[\]$|\\/g, '')), effect: 'set', skipsItems: true };
  });
}

const commonTouches = new WeakMap<Reach, readonly Touch[]>();

/** The labels and annotations that go on every resource. Many overlays add the same, so each path is given once. */
export function commonTouchesOf(reach: Reach): readonly Touch[] {
  return cached(commonTouches, reach, () =>
    [...groupBy(addedToAll(reach), ({ path }) => JSON.stringify(path)).values()].map((alike) => itemAt(alike, 0)),
  );
}

function addedToAll({ labels, acting }: Reach): Touch[] {
  const onEach = ({ document, field }: Written, ...maps: Path[]): Touch[] =>
    field
      .entries()
      .flatMap(([key]) => maps.map((map): Touch => ({ document, field, path: [...map, key], effect: 'set' })));
  const inTemplate = ['spec', 'template', 'metadata'];
  return [
    ...labels.flatMap((added) =>
      onEach(
        added,
        ['metadata', 'labels'],
        ...(added.inTemplates ? [[...inTemplate, 'labels']] : []),
        ...(added.inSelectors ? [['spec', 'selector', 'matchLabels']] : []),
      ),
    ),
    ...acting.flatMap(({ document }) =>
      onEach(
        { document, field: document.root.get('commonAnnotations') },
        ['metadata', 'annotations'],
        [...inTemplate, 'annotations'],
      ),
    ),
  ];
}

function isItem({ key, value }: Item, item: Value | undefined): boolean {
  const own = key === undefined ? undefined : childOf(item, key);
  // A replacement takes the value for a pattern.
  return typeof own !== 'string' || own === value || /[^\w.-]/.test(value ?? '');
}

/**
 * Where a touch may lie in relation to a field of `root`: `above` it, `at` it or `below` it. Any index may mean any
 * item, since an earlier patch may have moved them.
 */
export function relationOf(touch: Touch, path: Path, root: Value | undefined): 'above' | 'at' | 'below' | undefined {
  let value: Value | undefined = root;
  let taken = 0;
  for (const step of path) {
    value = childOf(value, step);
    if (typeof step === 'number' && touch.skipsItems) continue;
    const own = touch.path[taken++];
    if (own === undefined) return 'above';
    const isSame =
      typeof step === 'string' || typeof own === 'string'
        ? own === step
        : typeof own === 'number' || isItem(own, value);
    if (!isSame) return undefined;
  }
  return taken < touch.path.length ? 'below' : 'at';
}

/** The written fields of `root` that a touch names. */
export function fieldsAt(root: Field, { path, skipsItems }: Pick<Touch, 'path' | 'skipsItems'>): Field[] {
  return path.reduce<Field[]>(
    (fields, step) =>
      fields
        .flatMap((field) => (skipsItems && !isMap(field.value) ? field.items() : field))
        .flatMap((field) =>
          typeof step === 'object'
            ? field.items().filter(({ value }) => isItem(step, value))
            : field.has(step)
              ? field.get(step)
              : [],
        ),
    [root],
  );
}

/** Later patches then know the object by another name. */
export function changesIdentity({ path: [first, second], effect }: Touch): boolean {
  return (
    effect !== 'read' && (first === 'kind' || first === 'apiVersion' || (first === 'metadata' && second === 'name'))
  );
}
