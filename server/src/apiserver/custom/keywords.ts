// The constraints of a CRD's schema. Names, types and most enums are the decoder's.
import { code, counted, figure, listed, ticked } from '../../base/words';
import { attempt } from '../../cel/failure';
import { matches } from '../../cel/library/regex';
import { isEmbedded, isIntOrString, isSwitchedOn, schemaBelow } from '../../kube/definitions';
import type { Field } from '../../kube/field';
import { letterFirstLabel, must } from '../../kube/names';
import { parseQuantity } from '../../kube/quantity';
import { containsUnknown, formatPath, isMap, sameValue, type Value } from '../../kube/value';
import { remove } from '../../manifest/edit/fix';
import { invalidQuantity } from '../decoding/invalidValues';
import type { Fault } from '../fault';
import { Checker } from '../validation/checker';
import { checkEmbeddedMetadata } from '../validation/metadata';
import { subject } from '../validation/wording';
import { formatOf } from './formats';

/** `keyword` is the entry of the schema, whose `parent` is the schema. */
type Keyword = (field: Field, keyword: Field, c: Checker) => void;

/** A patch or an overlay may add what is lacking. */
const MAY_BE_ADDED = { evidence: 'absence' } as const;
const LONGEST_PATTERN = 200;
const MOST_FORMS_TOLD = 3;

/** As JSON with sorted keys, so that equal values have equal texts. */
function canonical(value: Value | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(', ')}]`;
  if (!isMap(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}: ${canonical(value[key])}`).join(', ')}}`;
}

const shown = ({ string, value }: Field): string => string ?? canonical(value);

function bound(side: 'Minimum' | 'Maximum'): Keyword {
  return (field, keyword, c) => {
    const [value, limit] = [field.integer ?? field.number, keyword.number];
    if (value === undefined || limit === undefined || !keyword.parent) return;
    const isExclusive = isSwitchedOn(keyword.parent, `exclusive${side}`);
    // Against a whole number, the limit loses its fraction.
    const edge = typeof value === 'bigint' ? Math.trunc(limit) : limit;
    const [isBeyond, isWithin] = side === 'Minimum' ? [value < edge, value > edge] : [value > edge, value < edge];
    if (isExclusive ? isWithin : !isBeyond) return;
    const [outer, inner] = side === 'Minimum' ? ['above', 'more'] : ['below', 'less'];
    const wanted = isExclusive ? `${outer} ${limit}` : `${limit} or ${inner}`;
    c.invalid(field, `${subject(field)} must be ${wanted}, not ${value}.`);
  };
}

function multipleOf(field: Field, { number: step }: Field, c: Checker): void {
  const { number } = field;
  if (number === undefined || step === undefined || step < 0) return;
  // Against a whole number, the step loses its fraction.
  const times = number / (field.integer === undefined ? step : Math.trunc(step));
  if (Math.abs(times - Math.round(times)) <= 2e-9 * Math.abs(times)) return;
  const problem =
    field.integer !== undefined && step < 1
      ? `cannot be a whole number: the server refuses those where \`multipleOf\` is ${step}`
      : `must be a multiple of ${field.integer === undefined ? step : Math.trunc(step)}, not ${number}`;
  c.invalid(field, `${subject(field)} ${problem}.`);
}

function pattern(field: Field, { string: wanted }: Field, c: Checker): void {
  const text = field.string;
  if (text === undefined || !wanted || attempt(() => matches(text, wanted)) !== false) return;
  if (wanted.includes('[KMGTPE]i') && !parseQuantity(text)) {
    const { rule, message, options } = invalidQuantity({ field });
    c.add(rule, field, message, options);
  } else
    c.invalid(field, `${subject(field)} must match ${ticked(wanted, LONGEST_PATTERN)}, and ${code(text)} does not.`);
}

const lengthOf = ({ string }: Field): number | undefined => (string === undefined ? undefined : [...string].length);
const countOf = ({ value }: Field): number | undefined => (Array.isArray(value) ? value.length : undefined);

function atLeast(measure: (field: Field) => number | undefined, one: string, many?: string): Keyword {
  return (field, { number: least = 0 }, c) => {
    const size = measure(field) ?? least;
    if (size >= least) return;
    const problem = least === 1 ? 'must not be empty' : `needs at least ${counted(least, one, many)}, and has ${size}`;
    c.add('invalid-value', field, `${subject(field)} ${problem}.`, field.string === undefined ? MAY_BE_ADDED : {});
  };
}

function atMost(measure: (field: Field) => number | undefined, one: string, many?: string): Keyword {
  return (field, { number: most = Infinity }, c) => {
    const size = measure(field) ?? 0;
    if (size > most)
      c.add(
        'limit-exceeded',
        field,
        `${subject(field)} has ${counted(size, one, many)}, and the limit is ${figure(most)}.`,
      );
  };
}

function choices(field: Field, keyword: Field, c: Checker): void {
  const allowed = keyword.items();
  if (allowed.length === 0 || containsUnknown(keyword.value) || containsUnknown(field.value)) return;
  // Not even a null among the choices lets a null through.
  const isSame = ({ value, number }: Field): boolean =>
    value !== null && (sameValue(value, field.value) || number === Math.trunc(field.number ?? NaN));
  if (allowed.some(isSame)) return;
  const others = allowed.filter(({ isSet }) => isSet).map(shown);
  c.add('invalid-enum', field, `${subject(field)} cannot be ${code(shown(field))}. Use ${listed(others, 'or')}.`);
}

function required(field: Field, keyword: Field, c: Checker): void {
  if (!isMap(field.value)) return;
  const owner = field.path.length === c.object.root.path.length ? `This ${c.object.kind}` : subject(field);
  for (const { string: name } of keyword.items())
    if (name !== undefined && !field.has(name)) c.missing(field.get(name), `${owner} needs ${code(name)}.`);
}

function listType(list: Field, { string: type, parent: schema }: Field, c: Checker): void {
  const keys = schema?.select('x-kubernetes-list-map-keys', '*').flatMap(({ string }) => string ?? []) ?? [];
  const [key] = keys;
  const identify = (item: Field): string | undefined => {
    const parts = type === 'set' ? [item] : keys.map((name) => item.get(name));
    if (parts.some(({ value }) => containsUnknown(value))) return undefined;
    return JSON.stringify(parts.map(({ value }) => canonical(value)));
  };
  const seen = new Map<string, Field>();
  for (const item of type === 'set' || (type === 'map' && key !== undefined) ? list.items() : []) {
    const identity = identify(item);
    const place = key !== undefined && item.has(key) ? item.get(key) : item;
    const first = identity === undefined ? undefined : seen.get(identity);
    if (identity !== undefined && !first) seen.set(identity, place);
    // An entry that lacks its key is reported for that.
    if (!first || (type === 'map' && keys.some((name) => !item.has(name)))) continue;
    const pairs = keys.map((name) => `${name} ${code(shown(item.get(name)))}`);
    const what = type === 'set' ? code(shown(item)) : `The ${pairs.join(' with the ')}`;
    const related = c.linkTo(first, 'First used here');
    c.add('duplicate-entry', place, `${what} is used twice. Change or remove one of the two.`, { related });
  }
}

function embeddedObject(field: Field, c: Checker): void {
  c.required(field.get('apiVersion'), must(/^[^/]*\/?[^/]*$/, 'must be VERSION or GROUP/VERSION'));
  c.required(field.get('kind'), (kind) => letterFirstLabel(kind.toLowerCase()));
  checkEmbeddedMetadata(field.get('metadata'), c);
}

interface Trial {
  readonly schema: Field;
  readonly faults: readonly Fault[];
  /** It has no fault, and would have none whatever the unknown values are. */
  readonly isMet: boolean;
}

/** Whether a value that the schema speaks of is unknown. */
function isInDoubt(field: Field, schema: Field): boolean {
  if (field.isUnknown || containsUnknown(schema.value)) return true;
  if (['enum', 'minProperties', 'maxProperties'].some((key) => schema.has(key))) return containsUnknown(field.value);
  const others = [schema.get('not'), ...['allOf', 'anyOf', 'oneOf'].flatMap((key) => schema.get(key).items())];
  return (
    schema.select('required', '*').some(({ string = '' }) => field.get(string).isUnknown) ||
    others.some((other) => other.isSet && isInDoubt(field, other)) ||
    field.children().some((child) => {
      const below = schemaBelow(schema, child.key ?? '');
      return below !== undefined && isInDoubt(child, below);
    })
  );
}

function trial(field: Field, schema: Field, { object, target }: Checker): Trial {
  const checker = new Checker(object, target);
  checkKeywords(field, schema, checker);
  return { schema, faults: checker.faults, isMet: checker.faults.length === 0 && !isInDoubt(field, schema) };
}

/** The names that a form asks for, if it is no more than a list of those. */
function namesAskedBy({ schema }: Trial): string[] | undefined {
  const isPlain = schema.has('required') && schema.entries().length === 1;
  return isPlain ? schema.select('required', '*').map(shown) : undefined;
}

function noFormFits(field: Field, trials: readonly Trial[], c: Checker): void {
  if (trials.length === 0 || trials.some(({ faults }) => faults.length === 0)) return;
  const asked = trials.map(namesAskedBy).filter((names) => names !== undefined);
  if (asked.length === trials.length) {
    const forms = asked.map((names) => names.map(code).join(' with '));
    return c.missing(trials[0]?.faults[0]?.field ?? field, `${subject(field)} needs ${forms.join(' or ')}.`);
  }
  // A wrong value tells more of what was meant than a missing field does.
  const distance = ({ faults }: Trial): number => faults.length + (faults.some(({ field }) => field.isUnset) ? 0.5 : 0);
  const firsts = trials.toSorted((a, b) => distance(a) - distance(b)).flatMap(({ faults }) => faults.slice(0, 1));
  const [nearest] = firsts;
  if (!nearest) return;
  const there = firsts.filter((fault) => formatPath(fault.field.path) === formatPath(nearest.field.path));
  const ways = [...new Set(there.map(({ message }) => message))].slice(0, MOST_FORMS_TOLD).join(' Or: ');
  const others = there.length < firsts.length ? ' No other form that the CRD allows here fits either.' : '';
  c.add(nearest.rule, nearest.field, ways + others, typeof field.value === 'object' ? MAY_BE_ADDED : {});
}

function oneOf(field: Field, keyword: Field, c: Checker): void {
  // The two types of an integer or string are the decoder's to tell apart.
  if (keyword.items().some((schema) => schema.has('type'))) return;
  const trials = keyword.items().map((schema) => trial(field, schema, c));
  const [first, second] = trials.filter(({ isMet }) => isMet);
  if (!first || !second) return noFormFits(field, trials, c);
  const [ones = [], others = []] = [first, second].map(namesAskedBy);
  const [one, other] = [ones.find((name) => !others.includes(name)), others.find((name) => !ones.includes(name))];
  if (one && other) return c.atMostOne(field, [one, other], () => true);
  const message = `${subject(field)} must have one of the ${trials.length} forms that its CRD lists, but has several.`;
  c.add('conflicting-fields', field, message, MAY_BE_ADDED);
}

function not(field: Field, schema: Field, c: Checker): void {
  const forbidden = trial(field, schema, c);
  if (!schema.isSet || !forbidden.isMet) return;
  const names = namesAskedBy(forbidden);
  const what = names ? `have ${names.map(code).join(' with ')}` : `be ${code(shown(field))}`;
  c.add(names ? 'conflicting-fields' : 'invalid-value', field, `${subject(field)} must not ${what}.`);
}

const knownEntries = (field: Field): number => field.entries().filter(([, { isUnknown }]) => !isUnknown).length;
const allEntries = (field: Field): number | undefined => (isMap(field.value) ? field.entries().length : undefined);

/** In the order in which they are checked: a field keeps only its first fault. */
const KEYWORDS: readonly (readonly [string, Keyword])[] = Object.entries<Keyword>({
  enum: choices,
  required,
  minimum: bound('Minimum'),
  maximum: bound('Maximum'),
  multipleOf,
  minLength: atLeast(lengthOf, 'character'),
  maxLength: atMost(lengthOf, 'character'),
  minItems: atLeast(countOf, 'entry', 'entries'),
  maxItems: atMost(countOf, 'entry', 'entries'),
  minProperties: atLeast(allEntries, 'entry', 'entries'),
  maxProperties: atMost(knownEntries, 'entry', 'entries'),
  format(field, { parent: schema }, c) {
    const [what, test] = (schema && formatOf(schema)) || [];
    if (field.string !== undefined && test?.(field.string) === false)
      c.invalid(field, `${subject(field)} must be ${what}, not ${code(field.string)}.`);
  },
  pattern,
  'x-kubernetes-list-type': listType,
  allOf: (field, keyword, c) => keyword.items().forEach((schema) => checkKeywords(field, schema, c)),
  anyOf: (field, keyword, c) =>
    noFormFits(
      field,
      keyword.items().map((schema) => trial(field, schema, c)),
      c,
    ),
  oneOf,
  not,
});

/** Holds a decoded value, with its defaults, to a schema. */
export function checkKeywords(field: Field, schema: Field, c: Checker): void {
  if (field.isUnknown) return;
  if (field.value === null) {
    if ((schema.has('type') || isIntOrString(schema)) && !isSwitchedOn(schema, 'nullable'))
      c.add('wrong-type', field, `${subject(field)} is empty. Fill it in, or remove it.`, { fixes: [remove(field)] });
    return choices(field, schema.get('enum'), c);
  }
  for (const child of field.children()) {
    const below = schemaBelow(schema, child.key ?? '');
    if (below) checkKeywords(child, below, c);
  }
  for (const [name, check] of KEYWORDS) if (schema.has(name)) check(field, schema.get(name), c);
  if (isEmbedded(schema)) embeddedObject(field, c);
}
