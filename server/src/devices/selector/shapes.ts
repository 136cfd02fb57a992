// Device requests and selectors in YAML whose schema does not say that they are: a chart's values, a custom resource.
import { groupBy } from '../../base/collections';
import type { Field } from '../../kube/field';
import { SELECTOR_FIELDS } from '../../kube/owners/selectorFields';
import { formatPath, type Value, valueAt, type ValueMap } from '../../kube/value';
import { mapsBelow } from '../../kube/walk';
import type { KubeObject } from '../../manifest/objects';

/** The selectors that one device must pass, in order. */
export interface SelectorList {
  /** The map that has them, and may have a `deviceClassName`. */
  readonly holder: Field;
  /** Some may be unwritten or templated. */
  readonly expressions: readonly Field[];
  /**
   * `api`: in a claim or a class, where the API server judges them. `copy`: written the same way, somewhere else.
   * `text`: bare expressions, to which whatever reads them may add others.
   */
  readonly form: 'api' | 'copy' | 'text';
}

const SELECTOR_KEY = /^cel|[a-z]Cel|CEL|[eE]xpression|[sS]elector/;
const READS_DEVICE = /(?<![\w.])device\s*\.\s*(attributes|capacity|driver|allowMultipleAllocations)\b/;
/** The variables of validation rules and admission policies, in which `device` can only be a loop's. */
const READS_OTHERS = /(?<![\w."'/-])(self|oldSelf|object|oldObject|request|params|variables)\s*[.[]/;

/** A line that ends a value, and another that starts one: whatever reads this text cuts it into selectors. */
const ONE_A_LINE = /(?<!\bi(?=n))[\w"')\]] *\r?\n\s*(device\b|has\(|!(?!=))/;

/** One for each item of `selectors`, written or not. */
export function expressionsOf(holder: Field): Field[] {
  return holder
    .get('selectors')
    .items()
    .map((item) => item.at('cel', 'expression'));
}

function isSelectorText(value: unknown): boolean {
  return typeof value === 'string' && READS_DEVICE.test(value) && !READS_OTHERS.test(value) && !ONE_A_LINE.test(value);
}

/** Whether a map is written as a request or a class is: it names a class, or has `selectors` that read a device. */
function isRequestLike(map: ValueMap): boolean {
  const selectors = map['selectors'];
  const readsDevice = (item: Value): boolean => {
    const text = valueAt(item, ['cel', 'expression']);
    return typeof text === 'string' && /\bdevice\b/.test(text) && !READS_OTHERS.test(text);
  };
  return map['deviceClassName'] !== undefined || (Array.isArray(selectors) && selectors.some(readsDevice));
}

const keysWithText = (map: ValueMap): string[] =>
  Object.keys(map).filter((key) => SELECTOR_KEY.test(key) && [map[key] as unknown].flat().some(isSelectorText));

function textsIn(holder: Field): Field[] {
  return keysWithText(holder.value as ValueMap)
    .map((key) => holder.get(key))
    .flatMap((field) => (Array.isArray(field.value) ? field.items() : field))
    .filter(({ value }) => isSelectorText(value));
}

export function selectorListsByShape({ document, root, group, kind }: KubeObject): SelectorList[] {
  const known = SELECTOR_FIELDS.get(`${group}/${kind}`);
  if (!known && !document.text.includes('device')) return [];
  const copies = mapsBelow(root, isRequestLike).map((holder): SelectorList => ({
    holder,
    expressions: expressionsOf(holder),
    form: 'copy',
  }));
  const taken = new Set(copies.flatMap(({ expressions }) => expressions.map(({ path }) => formatPath(path))));
  const texts = known ? root.select(...known) : mapsBelow(root, (map) => keysWithText(map).length > 0).flatMap(textsIn);
  const holderOf = ({ key, parent = root }: Field): Field => (typeof key === 'number' ? parent.parent : parent) ?? root;
  const byHolder = groupBy(
    texts.filter(({ path }) => !taken.has(formatPath(path))),
    holderOf,
  );
  return [
    ...copies,
    ...Array.from(byHolder, ([holder, expressions]) => ({ holder, expressions, form: 'text' as const })),
  ];
}
