import { nearest } from '../../base/nearest';
import { code, didYouMean, listed } from '../../base/words';
import type { Field } from '../../kube/field';
import type { Syntax } from '../../kube/names';
import { Target } from '../../kube/target';
import { isMap, startsWithPath } from '../../kube/value';
import { type Fix, remove, rename, setTo } from '../../manifest/edit/fix';
import type { Related } from '../../manifest/mark';
import type { KubeObject } from '../../manifest/objects';
import type { Fault, FaultRule } from '../fault';
import { isBlank, isGiven } from './presence';
import { subject } from './wording';

export type Check = (field: Field, checker: Checker) => void;

/** By type, such as `core.Probe`. Each is called for every object of that type that is written. */
export type TypeChecks = Readonly<Record<string, Check>>;

/** The vocabulary in which constraints are stated. Every method lets a templated value pass. */
export class Checker {
  faults: Fault[] = [];
  private readonly faulted = new Set<string>();

  constructor(
    readonly object: KubeObject,
    readonly target: Target,
    readonly isNamespaced = target.schemas.info(object.apiVersion, object.kind)?.namespaced === true,
  ) {}

  /** For a gate that only relaxes or tightens a check, which is at its default unless listed. */
  isOn(gate: string): boolean {
    return this.target.gateState(gate) === 'on';
  }

  /** See `claimsMayBeTakenOver`. */
  get isTakenOver(): boolean {
    const { claimsMayBeTakenOver } = this.target.release.behaviour;
    return claimsMayBeTakenOver && this.object.kind === 'ResourceClaim' && this.isOn('DeclarativeValidationTakeover');
  }

  /** Only the first fault of a field counts. */
  add(rule: FaultRule, field: Field, message: string, options: Fault['options'] = {}): void {
    const place = JSON.stringify([field.path, options.on === 'key']);
    if (this.faulted.has(place)) return;
    this.faulted.add(place);
    this.faults.push({ rule, field, message, options });
  }

  /** For a part that turns out never to be read. */
  withdraw(part: Field): void {
    this.faults = this.faults.filter(({ field }) => !startsWithPath(field.path, part.path));
  }

  missing(field: Field, message: string, ...fixes: Fix[]): void {
    this.add('missing-field', field, message, { fixes });
  }

  invalid(field: Field, message: string, ...fixes: Fix[]): void {
    this.add('invalid-value', field, message, { fixes });
  }

  conflict(field: Field, message: string, ...fixes: Fix[]): void {
    this.add('conflicting-fields', field, message, { fixes });
  }

  /** A conflict with one other field, to which the finding links. */
  clash(field: Field, other: Field, message: string, ...fixes: Fix[]): void {
    this.add('conflicting-fields', field, message, { fixes, related: this.linkTo(other) });
  }

  linkTo(field: Field, message = `${subject(field)} ${field.isUnset ? 'belongs' : 'is'} here`): Related[] {
    return [{ object: this.object, field, message }];
  }

  /** `circumstance` completes "X is not allowed". */
  forbid(field: Field, circumstance: string, ...fixes: Fix[]): void {
    if (isGiven(field))
      this.conflict(field, `${subject(field)} is not allowed ${circumstance}.`, ...fixes, remove(field));
  }

  /** As `forbid`, where `other` is the reason. */
  forbidBeside(field: Field, other: Field, circumstance: string, ...fixes: Fix[]): void {
    if (isGiven(field))
      this.clash(field, other, `${subject(field)} is not allowed ${circumstance}.`, ...fixes, remove(field));
  }

  /** Gives whether the field has a literal value. */
  required(field: Field, syntax?: Syntax): boolean {
    if (isBlank(field)) {
      const needs = Array.isArray(field.value) ? 'needs at least one entry' : 'must not be empty';
      const absent = field.value === undefined && field.parent;
      this.missing(
        field,
        absent ? `${subject(absent)} needs ${code(field.key ?? '')}.` : `${subject(field)} ${needs}.`,
      );
    } else if (syntax) this.name(field, syntax);
    return isGiven(field);
  }

  requiredEntries(map: Field): boolean {
    if (!isMap(map.value) || Object.keys(map.value).length > 0) return this.required(map);
    this.missing(map, `${subject(map)} needs at least one entry.`);
    return false;
  }

  requiredFields(parent: Field, ...keys: string[]): void {
    for (const key of keys) this.required(parent.get(key));
  }

  /** A name that may be left empty. */
  optional(field: Field, syntax: Syntax): void {
    if (field.value !== '') this.name(field, syntax);
  }

  /** A name that is checked whenever it is written, even if empty. */
  name(field: Field, syntax: Syntax): void {
    const text = writtenText(field);
    const problem = text === undefined ? undefined : syntax(text);
    if (text === undefined || !problem) return;
    const better = respelled(text, syntax);
    this.add('invalid-name', field, describe(field, text, problem), { fixes: better ? [setTo(field, better)] : [] });
  }

  /** As `name`, for a text that names nothing, such as a path or an address. */
  text(field: Field, syntax: Syntax): void {
    const text = writtenText(field);
    const problem = text === undefined ? undefined : syntax(text);
    if (text !== undefined && problem) this.invalid(field, describe(field, text, problem));
  }

  keys(map: Field, syntax: Syntax): void {
    if (!isMap(map.value)) return;
    for (const key in map.value) {
      const problem = syntax(key);
      if (!problem) continue;
      const better = respelled(key, syntax);
      const fixes = better && !map.has(better) ? [rename(map.get(key), better)] : [];
      const message = `${code(key)} is not a valid key in ${subject(map)}: it ${problem}.`;
      this.add('invalid-name', map.get(key), message, { on: 'key', fixes });
    }
  }

  range(field: Field, min: number, max = Infinity): void {
    const { number } = field;
    if (number === undefined || (number >= min && number <= max)) return;
    const bounds = max === Infinity ? `${min} or more` : min === -Infinity ? `${max} or less` : `from ${min} to ${max}`;
    this.invalid(field, `${subject(field)} must be ${bounds}, not ${String(field.value)}.`);
  }

  /** For a number of which 0 means unset. */
  optionalRange(field: Field, min: number, max = Infinity): void {
    if (field.value !== 0) this.range(field, min, max);
  }

  requiredRange(field: Field, min: number, max = Infinity): void {
    if (this.required(field)) this.range(field, min, max);
  }

  oneOf(field: Field, values: readonly string[]): void {
    const text = writtenText(field);
    if (text === undefined || values.includes(text)) return;
    const meant = nearest(text, values);
    const choices = didYouMean(values.length > 6 ? meant : undefined, `Use ${listed(values, 'or')}.`);
    const fixes = meant
      ? [setTo(field, meant, 'unsafe')]
      : values.length > 3
        ? []
        : values.map((value) => setTo(field, value));
    this.invalid(field, `${subject(field)} cannot be ${code(text)}.${choices}`, ...fixes);
  }

  requiredOneOf(field: Field, values: readonly string[]): void {
    if (isBlank(field))
      this.missing(field, `${subject(field.parent ?? field)} needs ${code(field.key ?? '')}: ${listed(values, 'or')}.`);
    else this.oneOf(field, values);
  }

  /** Reports the later ones as written. */
  atMostOne(parent: Field, keys: readonly string[], isChosen = (field: Field): boolean => field.isSet): void {
    if (!isMap(parent.value)) return;
    const [first, ...others] = Object.keys(parent.value).filter(
      (key) => keys.includes(key) && isChosen(parent.get(key)),
    );
    for (const key of others) {
      const message = `${code(key)} and ${code(first ?? '')} exclude each other. Keep one of them.`;
      const fixes = [remove(parent.get(key)), remove(parent.get(first ?? ''))];
      this.add('conflicting-fields', parent.get(key), message, {
        on: 'key',
        fixes,
        related: this.linkTo(parent.get(first ?? '')),
      });
    }
  }

  exactlyOne(parent: Field, keys: readonly string[], isChosen = (field: Field): boolean => field.isSet): void {
    if (keys.some((key) => parent.get(key).isUnknown || isChosen(parent.get(key))))
      this.atMostOne(parent, keys, isChosen);
    else this.missing(parent, `${subject(parent)} needs ${keys.length > 2 ? 'one of ' : ''}${listed(keys, 'or')}.`);
  }

  atMost(collection: Field, limit: number): void {
    const { value } = collection;
    const count = Array.isArray(value) ? value.length : isMap(value) ? Object.keys(value).length : 0;
    if (count > limit)
      this.add('limit-exceeded', collection, `${subject(collection)} has ${count} entries, and the limit is ${limit}.`);
  }

  /** `identify` gives what must not repeat, as it reads in a sentence, or nothing if that is not known. */
  unique(fields: readonly Field[], identify = identifyByValue): void {
    if (fields.length < 2) return;
    const seen = new Map<string, Field>();
    for (const field of fields) {
      const identity = identify(field);
      if (identity === undefined) continue;
      const first = seen.get(identity);
      if (!first) seen.set(identity, field);
      else {
        const what =
          identify === identifyByValue
            ? `${typeof field.key === 'string' ? `The ${field.key} ` : ''}${code(identity)}`
            : identity;
        const related = this.linkTo(first, 'First used here');
        this.add('duplicate-entry', field, `${what} is used twice. Change or remove one of the two.`, { related });
      }
    }
  }

  /** `names` are the declarations; `what` completes "There is no X named". */
  declared(field: Field, names: readonly Field[], what: string, where: string, ...fixes: Fix[]): void {
    const text = field.string;
    // A declaration with no name, or one that is at fault already, may be the one that is meant.
    const isOpen = (name: Field): boolean => !isGiven(name) || this.faulted.has(JSON.stringify([name.path, false]));
    if (!text || names.some((name) => name.value === text) || names.some(isOpen)) return;
    this.undeclared(
      field,
      names.flatMap((name) => name.string ?? []),
      what,
      where,
      ...fixes,
    );
  }

  undeclared(field: Field, known: readonly string[], what: string, where: string, ...fixes: Fix[]): void {
    const text = field.string ?? '';
    const meant = nearest(text, known);
    const others = known.length > 0 && known.length <= 5 ? `, or use ${listed(known, 'or')}` : '';
    const advice = didYouMean(meant, `Declare it in ${where}${others}.`);
    this.add('undeclared-name', field, `There is no ${what} named ${code(text)}.${advice}`, {
      fixes: meant ? [setTo(field, meant, 'unsafe'), ...fixes] : fixes,
    });
  }
}

/** The server reads a null entry of a list as an empty text. */
function writtenText(field: Field): string | undefined {
  return field.value === null && typeof field.key === 'number' ? '' : field.string;
}

function describe(field: Field, text: string, problem: string): string {
  if (text === '') return `${subject(field)} must not be empty.`;
  const role = typeof field.key === 'number' ? `in ${code(field.parent?.key ?? '')}` : `for ${subject(field)}`;
  return `${code(text)} is not valid ${role}: it ${problem}.`;
}

function identifyByValue(field: Field): string | undefined {
  return isGiven(field) ? String(field.value) : undefined;
}

/** The closest spelling that the syntax allows, if changing case and separators is enough. */
function respelled(text: string, syntax: Syntax): string | undefined {
  const separated = (name: string, forbidden: RegExp, separator: string): string =>
    name.replace(forbidden, separator).replace(/^[-_.]+|[-_.]+$/g, '');
  const lower = text.replace(/([a-z0-9])([A-Z])/g, '$1-$2').toLowerCase();
  return [
    separated(text, /[^\w./-]+/g, '-'),
    separated(lower, /[^a-z0-9./]+/g, '-'),
    separated(lower, /[^a-z0-9]+/g, '-'),
    text.replace(/[-. ](?=[^/]*$)/g, '_'),
  ].find((candidate) => candidate !== '' && !syntax(candidate));
}
