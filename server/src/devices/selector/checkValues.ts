import { code, didYouMean, fewListed } from '../../base/words';
import { stringLiteral, type Expr, type Span } from '../../cel/ast';
import { Failure } from '../../cel/failure';
import { driverName } from '../../kube/names';
import type { DriverCatalog } from '../catalog';
import { likelyDriver, slipFor } from '../names';
import { closedValues, valueProblem } from '../values';
import type { SelectorAnalysis } from './analysis';
import { deviceWith } from './candidates';
import type { SelectorFinding } from './finding';
import type { SelectorReads } from './reads';
import { Rewriter, SPELLINGS, replace, type Rewrite } from './rewrite';

const FORMS = {
  quantity: 'a quantity: a number with a suffix such as `Gi`, `G` or `m`',
  semver: 'a version: three numbers with no `v` and no leading zeros',
};

function changeTo(reads: SelectorReads, literal: Span, text: string): Rewrite {
  const written = new Rewriter(reads).string(text);
  return { title: `Change to ${written}`, safe: false, splices: [replace(literal, written)] };
}

/** A `quantity()` or `semver()` of a literal that it cannot read. */
export function checkQuantitiesAndVersions(reads: SelectorReads): SelectorFinding[] {
  return reads.nodes.flatMap((node): SelectorFinding[] => {
    if (node.kind !== 'call' || node.target || (node.name.text !== 'quantity' && node.name.text !== 'semver'))
      return [];
    const args = node.args.map((arg) => reads.valueOf(arg));
    const [literal] = args;
    const text = stringLiteral(literal);
    if (!literal || text === undefined || args.some(({ kind }) => kind !== 'literal')) return [];
    if (!(reads.selector.evaluate(node, deviceWith('', [])) instanceof Failure)) return [];
    const spellings = SPELLINGS[node.name.text](text).filter((spelling) => spelling !== text);
    const advice = spellings.length > 0 ? ` Write ${fewListed(spellings, 'or')}.` : '';
    const message = `\`${text}\` is not ${FORMS[node.name.text]}. It aborts the allocation.${advice}`;
    return [
      { kind: 'literal', span: literal, message, rewrites: spellings.map((one) => changeTo(reads, literal, one)) },
    ];
  });
}

/** `!= ""` is how people ask that there be a value, whichever it is. */
function isTestForAny(reads: SelectorReads, literal: Expr): boolean {
  const parent = reads.parentOf(literal);
  return stringLiteral(literal) === '' && parent?.kind === 'binary' && parent.operator === '!=';
}

function checkComparedValues(analysis: SelectorAnalysis, node: Expr): SelectorFinding[] {
  const { reads } = analysis;
  const lookup = reads.nameBehind(node);
  const literals = lookup ? reads.literalsComparedWith(node) : [];
  if (!lookup || literals.length === 0) return [];
  const definitions = analysis.definitionsAt(lookup.node, lookup.kind, lookup);
  const source = reads.valueOf(node);
  const fallback = source.kind === 'call' ? source.args[0] && reads.valueOf(source.args[0]) : undefined;
  if (fallback && fallback.kind !== 'literal') return [];
  return literals.flatMap((literal): SelectorFinding[] => {
    if (literal.kind !== 'literal' || literal.value === fallback?.value || isTestForAny(reads, literal)) return [];
    const value = literal.type === 'int' ? Number(literal.value) : stringLiteral(literal);
    const problem = value === undefined ? undefined : valueProblem(lookup.name, value, definitions);
    if (!problem) return [];
    const { message, meant } = problem;
    return [
      { kind: 'value', span: literal, message, rewrites: meant === undefined ? [] : [changeTo(reads, literal, meant)] },
    ];
  });
}

const PART_TESTS: ReadonlyMap<string, { verb: string; test: (value: string, part: string) => boolean }> = new Map([
  ['startsWith', { verb: 'starts with', test: (value, part) => value.startsWith(part) }],
  ['endsWith', { verb: 'ends with', test: (value, part) => value.endsWith(part) }],
  ['contains', { verb: 'contains', test: (value, part) => value.includes(part) }],
]);

/** A test for a part that no value of a closed set has. */
function checkTestedParts(analysis: SelectorAnalysis, node: Expr): SelectorFinding[] {
  const { reads } = analysis;
  if (node.kind !== 'call' || !node.target || !node.args[0]) return [];
  const [method, lookup] = [PART_TESTS.get(node.name.text), reads.nameBehind(node.target)];
  const literal = reads.valueOf(node.args[0]);
  const part = stringLiteral(literal);
  if (!method || lookup?.mode !== 'value' || part === undefined) return [];
  const values = closedValues(analysis.definitionsAt(lookup.node, lookup.kind, lookup)) ?? [];
  const words = values.filter((value) => typeof value === 'string');
  if (words.length === 0 || words.some((word) => method.test(word, part))) return [];
  const message = `\`${lookup.name}\` never ${method.verb} ${code(part)}. It is ${fewListed(words, 'or')}.`;
  return [{ kind: 'value', span: literal, message, rewrites: [] }];
}

function wrongDriver(reads: SelectorReads, node: Span, fault: string, meant: string | undefined): SelectorFinding {
  const rewrites = meant === undefined ? [] : [changeTo(reads, node, meant)];
  return { kind: 'value', span: node, message: fault + didYouMean(meant), rewrites };
}

/** A comment or a string, which is passed over, or else a plain comparison of the driver. */
const DRIVER_IN_TEXT = /\/\/.*|#.*|"[^"\n]*"|'[^'\n]*'|\bdevice\.driver\s*==\s*("[^"\\\n]+"|'[^'\\\n]+')/g;

/** From the text if it has no tree, so that a slip of syntax does not hide them. */
function comparedDrivers(reads: SelectorReads): { node: Span; driver: string }[] {
  const { problems, text } = reads.selector;
  if (problems[0]?.kind !== 'syntax')
    return reads.driverLiterals().filter(({ node }) => stringLiteral(node) !== undefined && !isTestForAny(reads, node));
  return [...text.matchAll(DRIVER_IN_TEXT)].flatMap(({ 0: whole, 1: quoted, index }) => {
    const end = index + whole.length;
    return quoted ? { node: { start: end - quoted.length, end }, driver: quoted.slice(1, -1) } : [];
  });
}

/** Names that no ResourceSlice can have as its driver. Other mistakes in the selector do not hide them. */
export function checkImpossibleDrivers(reads: SelectorReads, catalog: () => DriverCatalog): SelectorFinding[] {
  return comparedDrivers(reads).flatMap(({ node, driver }) => {
    const fault = driverName(driver);
    if (!fault) return [];
    const reason = driver.includes('/') ? 'cannot hold `/`' : fault;
    return wrongDriver(
      reads,
      node,
      `No driver is called ${code(driver)}: a driver's name ${reason}.`,
      likelyDriver(catalog(), driver),
    );
  });
}

/** Any other driver may exist, so only a class's name or a typo is reported. */
function checkDrivers({ reads, setting: { catalog } }: SelectorAnalysis): SelectorFinding[] {
  return reads.driverLiterals().flatMap(({ node, driver }) => {
    if (catalog.forDriver(driver) || driverName(driver)) return [];
    const ofClass = catalog.deviceClass(driver)?.driver;
    const meant = ofClass ?? slipFor(driver, catalog.driverNames());
    const fault = ofClass
      ? `\`${driver}\` is a DeviceClass, not a driver.`
      : `No known driver is called \`${driver}\`.`;
    return meant === undefined ? [] : wrongDriver(reads, node, fault, meant);
  });
}

export function checkValues(analysis: SelectorAnalysis): SelectorFinding[] {
  return [
    ...checkDrivers(analysis),
    ...analysis.reads.nodes.flatMap((node) => [
      ...checkComparedValues(analysis, node),
      ...checkTestedParts(analysis, node),
    ]),
  ];
}
