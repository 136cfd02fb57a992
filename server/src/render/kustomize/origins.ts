import type { Field } from '../../kube/field';
import { sameValue } from '../../kube/value';
import { affixesOf } from '../../workspace/kustomize/settings';
import { leavesOf, type Location, rootOf, select, type Written } from '../passage';
import { fieldOf, ODD_CHARACTER, type Origin, type Spot } from '../renderer';
import type { Step } from './build';
import { follow, followOperations, leadsAlong, stepsOfPointer, trailOf } from './follow';
import type { Lineage } from './lineage';

const LABEL_MAPS = ['labels', 'matchLabels', 'selector'];

function textOf({ passage, field }: Written): string {
  return passage.textOf(field) ?? '';
}

/** The kustomization, and the configurations of its transformers and generators. */
function settingsOf(step: Step): Written[] {
  return [...step.configurations.toReversed(), step.passage].map(rootOf);
}

/** The generator of a ConfigMap or a Secret. */
function generatorOf(object: Field, { steps }: Lineage): Written[] {
  const [kind = '', name = ''] = [object.get('kind').string, object.at('metadata', 'name').string];
  return steps
    .flatMap(({ step }) => select(rootOf(step.passage), `${kind.charAt(0).toLowerCase()}${kind.slice(1)}Generator.*`))
    .filter(({ field }) => name.includes(field.get('name').string ?? '\n'));
}

/** What a kustomization's own fields write at a field. */
function setByFields(step: Step, field: Field, object: Field): Written[] {
  const [key, parent] = [field.key, `${field.parent?.key}`];
  const entry = (maps: Written[]): Written[] =>
    maps.filter((map) => map.field.has(key ?? '')).map((map) => ({ ...map, field: map.field.get(key ?? '') }));
  return settingsOf(step).flatMap((settings) => {
    if (LABEL_MAPS.includes(parent))
      return entry(select(settings, 'commonLabels', 'labels.*.pairs', 'labels', 'generatorOptions.labels'));
    if (parent === 'annotations')
      return entry(select(settings, 'commonAnnotations', 'annotations', 'generatorOptions.annotations'));
    if (key === 'namespace')
      return select(settings, settings.passage === step.passage ? 'namespace' : 'metadata.namespace');
    if (key !== 'replicas') return [];
    const name = object.at('metadata', 'name').string ?? '';
    return select(settings, 'replicas.*', 'replica')
      .filter((item) => name.includes(item.field.get('name').string ?? '\n'))
      .flatMap((item) => select(item, 'count'));
  });
}

/** Every place that writes a field, the one that wins first. */
function writersOf(field: Field, object: Field, { base, steps }: Lineage, isStrict: boolean): Written[] {
  const trail = trailOf(field, object);
  const merged = (written: Written): Written[] => {
    const found = follow(written.field, trail, isStrict);
    return found ? [{ ...written, field: found }] : [];
  };
  // A patch names its object, and does not rename it.
  const isIdentity =
    trail.length <= 2 && /^(kind|apiVersion|metadata(,name|,namespace)?|)$/.test(trail.map(({ key }) => key).join());
  return [
    ...steps.flatMap(({ step, patches }) => [
      ...setByFields(step, field, object),
      ...patches.flatMap((patch) =>
        Array.isArray(patch.field.value) ? followOperations(patch, trail, isStrict) : isIdentity ? [] : merged(patch),
      ),
    ]),
    ...(base ? merged(base) : []),
  ];
}

/** The parts that Kustomize puts a name or an image together from. */
function partsOf(field: Field, writers: readonly Written[], object: Field, lineage: Lineage): Written[] {
  const text = field.string ?? '';
  const steps = lineage.steps.map(({ step }) => step);
  const images = steps.flatMap(settingsOf).flatMap((settings) => select(settings, 'images.*', 'imageTag'));
  const affixes = steps.flatMap(({ kustomization, passage }) =>
    affixesOf(kustomization).length > 0 ? select(rootOf(passage), 'namePrefix', 'nameSuffix') : [],
  );
  const generated = generatorOf(object, lineage).flatMap((generator) => select(generator, 'name'));
  const parts =
    field.key === 'image'
      ? [...images.flatMap((image) => select(image, 'newName', 'newTag', 'digest')), ...writers]
      : [...writers, ...generated, ...affixes];
  const found = parts.filter((part) => textOf(part) !== '' && text.includes(textOf(part)));
  const isOdd = (part: Written): boolean => ODD_CHARACTER.test(textOf(part)) || textOf(part).length > 40;
  return [...found.filter(isOdd), ...found];
}

/** A replacement copies a value from anywhere. */
function copiedFrom(field: Field, all: readonly Step[]): Written[] {
  if (all.every(({ kustomization, passage }) => kustomization.replacements.length === 0 && !passage.root.has('vars')))
    return [];
  const passages = all.flatMap((step) => [
    ...step.resources,
    ...step.patches.flatMap((patch) => patch.passages),
    step.passage,
  ]);
  return passages.toReversed().flatMap((passage) =>
    leavesOf(passage.root)
      .filter((leaf) => sameValue(leaf.value, field.value) || leaf.string?.endsWith(`=${String(field.value)}`))
      .map((leaf) => ({ passage, field: leaf })),
  );
}

/** The patch that took a field away, if one did. */
function removerOf(spot: Spot, parent: Field, object: Field, lineage: Lineage): Location | undefined {
  const keys = spot.path.slice(object.path.length);
  const operation = lineage.steps
    .flatMap(({ patches }) => patches.flatMap((patch) => (Array.isArray(patch.field.value) ? select(patch, '*') : [])))
    .find(({ field }) => {
      const steps = stepsOfPointer(field);
      return (
        field.get('op').string === 'remove' &&
        steps.length === trailOf(parent, object).length + 1 &&
        leadsAlong(steps, keys)
      );
    });
  return operation?.passage.locateField(operation.field.get('path').path);
}

function locate({ passage, field }: Written, on: 'key' | 'value'): Location {
  const isOperation = field.key === 'value' && field.path.length === 2 && Array.isArray(passage.root.value);
  if (!isOperation || on === 'value') return passage.locateField(field.path, on);
  // The key of an operation's value is the last step of its path.
  const pointer = field.parent?.get('path');
  const text = pointer?.string ?? '';
  return passage.locateInString(pointer?.path ?? [], { start: text.lastIndexOf('/') + 1, end: text.length });
}

/** Where a spot of a rendered object is written. `all` are the steps of the build. */
export function originOf(spot: Spot, object: Field, lineage: Lineage, all: readonly Step[]): Origin | undefined {
  const field = fieldOf(spot);
  const writers = [true, false].flatMap((isStrict) => writersOf(field, object, lineage, isStrict));
  const originAt = (written: Written, at: Location, offset?: number): Origin => {
    const inBase = writers.findLast((one) => one.passage === lineage.base?.passage && one.passage !== written.passage);
    return {
      ...at,
      written,
      offset,
      via: inBase ? [{ ...locate(inBase, 'key'), message: 'The base has it here.' }] : [],
    };
  };

  if (field.path.length < spot.path.length) {
    const missing = spot.path[field.path.length] ?? '';
    const exact = writersOf(field, object, lineage, true);
    const owner = (exact.some((one) => one.field.has(missing)) ? exact[0] : exact.at(-1)) ?? writers[0];
    const own = owner?.field.has(missing) && owner.field.get(missing).isUnset ? owner.field.get(missing) : owner?.field;
    if (owner && own)
      return originAt(owner, removerOf(spot, field, object, lineage) ?? locate({ ...owner, field: own }, 'key'));
  } else if (spot.on === 'key' || field.children().length > 0) {
    if (writers[0]) return originAt(writers[0], locate(writers[0], 'key'));
  } else {
    const text = field.string ?? spot.document.textOf(field.path);
    const isSame = (one: Written): boolean => sameValue(one.field.value, field.value) || textOf(one) === text;
    const written =
      writers.find(isSame) ?? partsOf(field, writers, object, lineage)[0] ?? copiedFrom(field, all)[0] ?? writers[0];
    const offset = written && text?.includes(textOf(written)) ? text.indexOf(textOf(written)) : undefined;
    const stretch = offset === 0 &&
      spot.inString && { ...spot.inString, start: Math.max(0, Math.min(spot.inString.start, spot.inString.end - 1)) };
    if (written)
      return originAt(
        written,
        stretch ? written.passage.locateInString(written.field.path, stretch) : locate(written, 'value'),
        offset,
      );
  }

  const [generator] = generatorOf(object, lineage);
  const line =
    generator &&
    select(generator, 'literals.*', 'files.*').find((one) => textOf(one).split('=')[0]?.endsWith(`${field.key}`));
  if (generator && !lineage.base) return { ...locate(line ?? generator, 'value'), via: [] };
  const above =
    field.parent &&
    field.path.length > object.path.length &&
    originOf({ document: spot.document, path: field.parent.path, on: 'key' }, object, lineage, all);
  return above ? { ...above, written: undefined } : undefined;
}
