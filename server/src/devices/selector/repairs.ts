import { childrenOf, type Expr, type Span, withParentheses } from '../../cel/ast';
import type { Problem } from '../../cel/problem';
import { compileSelector, type Selector } from '../cel/selector';
import { isFieldName } from '../../cel/syntax/tokens';
import { driverName } from '../../kube/names';
import { qualify } from '../driverSchema';
import { readsOf, type SelectorReads, type DomainLookup } from './reads';
import { type Hints, Rewriter, insert, replace, type Rewrite, type Splice } from './rewrite';

/** The fields that hold a value in a ResourceSlice, which a selector does not go through. */
const VALUE_FIELDS = ['string', 'int', 'bool', 'version', 'value'];
const MOST_FOLLOW_UPS = 6;

/** A problem of the first pass, put in terms of devices where that says more. */
export interface Diagnosis extends Span {
  readonly message: string;
  readonly rewrite?: Rewrite;
}

/** Whether a key is `domain/name`. If a name follows it, it is a wrong domain instead. */
export function isJoinedKey(reads: SelectorReads, { node, domain }: DomainLookup): boolean {
  const next = reads.names.find(({ operand }) => reads.valueOf(operand) === node);
  return /^[^/]+\/[^/]+$/.test(domain) && (!next || VALUE_FIELDS.includes(next.name));
}

/** Makes two steps of `["domain/name"]`. */
export function splitDomain(reads: SelectorReads, lookup: DomainLookup): Diagnosis {
  const { node, operand, key, kind, mode } = lookup;
  const writer = new Rewriter(reads);
  const { domain, name } = qualify(lookup.domain, '');
  const right = writer.domain(kind, domain) + writer.member(name);
  const parent = reads.parentOf(node);
  const unwrapped = parent?.kind === 'select' && VALUE_FIELDS.includes(parent.field.text) ? parent : node;
  const member = mode === 'value' ? writer.member(name) : `[?${writer.string(name)}]`;
  const splices =
    node.kind === 'binary'
      ? [replace(key, writer.string(name)), insert(withParentheses(operand).end, `[${writer.string(domain)}]`)]
      : [
          replace(key, writer.string(domain)),
          replace({ start: node.end, end: node.outer ? node.end : unwrapped.end }, member),
        ];
  const message = /^\w+$/.test(name)
    ? `The key here is a domain alone, and the name comes after it. Write \`${right}\`.`
    : `No device has \`${lookup.domain}\`: a name has only letters, digits and \`_\`. Write \`${writer.domain(kind, 'DOMAIN')}.NAME\`; node labels cannot be read here.`;
  // A test or an optional read of the wrong key gives an answer today, which the repair changes.
  const fails =
    reads.selector.problems.length > 0 || (mode === 'value' && reads.nameBehind(unwrapped)?.mode === 'value');
  return {
    start: key.start,
    end: key.end,
    message,
    // A node label such as `nvidia.com/gpu.product` is no attribute, however it is written.
    rewrite: /^\w+$/.test(name) ? { title: 'Separate the domain from the name', safe: fails, splices } : undefined,
  };
}

/** `device.attributes.model`, with no domain. */
function addDomain(
  reads: SelectorReads,
  { key, kind, operand, domain: name }: DomainLookup,
  { classDriver, likelyDriver }: Hints,
): Diagnosis {
  const writer = new Rewriter(reads);
  const named = reads.driverLiterals().map(({ driver }) => (driverName(driver) ? likelyDriver?.(driver) : driver));
  const [driver, other] = new Set(named);
  const domain = other === undefined ? (driver ?? classDriver?.()) : undefined;
  const lead = `The first key of \`device.${kind}\` is a domain, usually the driver's name.`;
  const prefix = writer.domain(kind, domain ?? 'DOMAIN');
  if (name.includes('-'))
    return { start: key.start, end: key.end, message: `${lead} Write \`${prefix}.NAME\`; a name has no \`-\`.` };
  const message = `${lead} Write \`${prefix}${writer.member(name)}\`.`;
  const splices = domain === undefined ? [] : [insert(withParentheses(operand).end, `[${writer.string(domain)}]`)];
  const rewrite =
    domain === undefined ? undefined : { title: `Read ${name} in the domain ${domain}`, safe: false, splices };
  return { start: key.start, end: key.end, message, rewrite };
}

function comparison(reads: SelectorReads, node: Expr, hints: Hints): Rewrite | undefined {
  if (node.kind !== 'binary') return undefined;
  const types = [node.left, node.right].map((side) => reads.selector.typeOf(side).name);
  const reader = types.find((type) => type === 'quantity' || type === 'semver');
  if (!reader) return undefined;
  const writer = new Rewriter(reads, hints);
  if (node.operator !== '==') return writer.compareTo(node, reader);
  return writer.wrap(node.left.kind === 'literal' ? node.left : node.right, reader);
}

/** `.memory.value` or `.model.string`, as a slice would have it. */
export function dropValueField(node: Expr): Rewrite | undefined {
  if (node.kind !== 'select' || !VALUE_FIELDS.includes(node.field.text)) return undefined;
  const splices = [replace({ start: withParentheses(node.operand).end, end: node.end }, '')];
  return { title: `Remove .${node.field.text}`, safe: true, splices };
}

function suggested(reads: SelectorReads, problem: Problem, hints: Hints): Rewrite | undefined {
  const { node, replacement } = problem;
  if (replacement === undefined) return undefined;
  const text = replacement.replace(/(?<=^(?:\w+\()?)"([\w.]*)"(?=\)?$)/, (_, content: string) =>
    new Rewriter(reads).string(content),
  );
  const reader = (['quantity', 'semver'] as const).find((name) => text.startsWith(`${name}(`));
  const argument = node?.kind === 'call' ? node.args.find(({ start }) => start === problem.start) : undefined;
  if (reader && argument) return new Rewriter(reads, hints).wrap(argument, reader);
  const title = text === '' ? `Remove ${reads.selector.source(problem)}` : `Write ${text}`;
  const isRespelling = isFieldName(text) && isFieldName(reads.selector.source(problem));
  return { title, safe: false, isRespelling, splices: [replace(problem, text)] };
}

export function diagnose(reads: SelectorReads, problem: Problem, hints: Hints): Diagnosis {
  const { node, start, end, message } = problem;
  const unequal =
    problem.kind === 'too-costly' &&
    node?.kind === 'binary' &&
    node.operator === '!=' &&
    comparison(reads, node, hints);
  if (unequal) {
    const advice = 'Kubernetes prices `!=` on these values over the cost limit. Write `.compareTo(…) != 0`.';
    return { ...node.operatorSpan, message: advice, rewrite: unequal };
  }
  if (!node || problem.kind !== 'type') return { start, end, message, rewrite: suggested(reads, problem, hints) };
  for (const part of [node, ...childrenOf(node)]) {
    const lookup = reads.lookupAt(reads.valueOf(part));
    if (!lookup || lookup.name !== undefined || lookup.mode === 'test') continue;
    if (isJoinedKey(reads, lookup)) return splitDomain(reads, lookup);
    if (isFieldName(lookup.domain) || /^\w+(-\w+)+$/.test(lookup.domain)) return addDomain(reads, lookup, hints);
  }
  const ofName = node.kind === 'select' && reads.nameBehind(node.operand) ? dropValueField(node) : undefined;
  const rewrite = ofName ?? comparison(reads, node, hints) ?? suggested(reads, problem, hints);
  if (!rewrite?.guess) return { start, end, message, rewrite };
  const advice = `${rewrite.title.replace(/^Write (.*)/s, 'Write `$1`')}: ${rewrite.guess}.`;
  return { start, end, message: `${message.replace(/ (Write|Compare it) .*/s, '')} ${advice}`, rewrite };
}

/** A text under change. Each character knows its offset in the original, or is new. */
class Draft {
  private origins: number[];

  constructor(public text: string) {
    this.origins = Array.from({ length: text.length + 1 }, (_, i) => i);
  }

  apply(splices: readonly Splice[]): void {
    const ordered = splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
    for (const { start, end, text } of ordered.reverse()) {
      this.text = this.text.slice(0, start) + text + this.text.slice(end);
      this.origins = [
        ...this.origins.slice(0, start),
        ...Array<number>(text.length).fill(-1),
        ...this.origins.slice(end),
      ];
    }
  }

  /** Whether anything in the span, or at its end, was added or removed. */
  touches({ start, end }: Span): boolean {
    return this.origins
      .slice(start, end + 1)
      .some((origin, i) => origin < 0 || origin !== (this.origins[start] ?? 0) + i);
  }

  /** All changes, in offsets of the original. */
  splices(): Splice[] {
    const splices: Splice[] = [];
    let [from, next] = [0, 0];
    for (const [i, origin] of this.origins.entries()) {
      if (origin < 0) continue;
      if (i > from || origin > next) splices.push({ start: next, end: origin, text: this.text.slice(from, i) });
      [from, next] = [i + 1, origin + 1];
    }
    return splices;
  }
}

/**
 * The rewrite with whatever more it takes for the changed part to compile: a capacity that was read as an attribute
 * also needs `compareTo`, say. `undefined` if Kubernetes would still refuse that part, unless
 * the rewrite only respells a word.
 */
export function settle(selector: Selector, rewrite: Rewrite, hints: Hints): Rewrite | undefined {
  const draft = new Draft(selector.text);
  let safe = true;
  let guess: string | undefined;
  let step: Rewrite | undefined = rewrite;
  for (let round = 0; step && round <= MOST_FOLLOW_UPS; round++) {
    draft.apply(step.splices);
    safe &&= step.safe;
    guess ??= step.guess;
    const changed = compileSelector(draft.text, selector.features);
    const isNew = (problem: Problem): boolean =>
      selector.problems.length === 0 || draft.touches(problem.node ?? problem);
    const problem = changed.problems.find(isNew);
    if (!problem) return { title: rewrite.title, safe, guess, splices: draft.splices() };
    step = diagnose(readsOf(changed), problem, hints).rewrite;
  }
  return rewrite.isRespelling ? rewrite : undefined;
}
