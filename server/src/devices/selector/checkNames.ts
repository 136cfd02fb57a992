import { fewListed } from '../../base/words';
import { NOUNS, definitionsOf, nameProblem, type KindAndName, type NameProblem } from '../names';
import { driversOf, type SelectorAnalysis } from './analysis';
import { countDevices, type Candidate, type DeviceGroup, type TypeCandidate } from './candidates';
import { suitsUses } from './checkTypes';
import type { SelectorFinding } from './finding';
import { addGuard } from './guards';
import type { NameLookup } from './reads';
import { isJoinedKey, splitDomain } from './repairs';
import { Rewriter, type Rewrite } from './rewrite';
import { onNoDevice } from './requiredNames';

const ABORTS = 'Reading a name that a device lacks aborts the whole allocation.';

type Lookups = readonly [NameLookup, ...NameLookup[]];

/** Each name is reported once, at its first faulty use, with fixes for all its uses. */
export function checkNames(analysis: SelectorAnalysis): SelectorFinding[] {
  const { reads } = analysis;
  const joined = reads.domains.filter((lookup) => isJoinedKey(reads, lookup));
  const findings = joined.map((lookup): SelectorFinding => {
    const { message, rewrite, ...span } = splitDomain(reads, lookup);
    return { kind: 'unknown', span, message, rewrites: rewrite ? [rewrite] : [] };
  });
  const byName = new Map<string, Lookups>();
  for (const lookup of reads.names.filter(({ domain }) => !joined.some((other) => other.domain === domain))) {
    const key = `${lookup.kind} ${lookup.domain}/${lookup.name}`;
    const earlier = byName.get(key);
    byName.set(key, earlier ? [...earlier, lookup] : [lookup]);
  }
  const badDomains = new Set<string>();
  for (const lookups of byName.values()) {
    if (badDomains.has(lookups[0].domain)) continue;
    const [lookup, problem] = firstProblem(analysis, lookups) ?? [];
    if (problem?.fault === 'domain') badDomains.add(lookups[0].domain);
    if (lookup && problem) findings.push(misnamed(analysis, lookup, lookups, problem));
    if (!problem || problem.fault === 'deprecated') findings.push(...unguarded(analysis, lookups));
  }
  return findings;
}

function firstProblem(analysis: SelectorAnalysis, lookups: Lookups): [NameLookup, NameProblem] | undefined {
  const { catalog, className } = analysis.setting;
  for (const lookup of lookups) {
    if (lookup.name.includes('/')) return [lookup, repeatedDomain(lookup)];
    const types = analysis.typesAt(lookup.node);
    const problem = nameProblem(catalog, lookup, {
      drivers: driversOf(types),
      className,
      suits: (other) => suitsUses(analysis.reads, lookups, other),
    });
    if (!problem) continue;
    const isExcused = problem.fault === 'deprecated' ? isTested(analysis, lookup) : isGuarded(analysis, lookup, types);
    if (problem.evident || !isExcused) return [lookup, problem];
  }
  return undefined;
}

function repeatedDomain({ kind, name: key }: NameLookup): NameProblem {
  const [domain = '', name = ''] = key.split('/');
  const message = `The domain goes in the first key only. The name is \`${name}\`.`;
  return { fault: 'name', message, meant: { kind, domain, name }, evident: true };
}

/** Whether the selector anywhere allows for the name, or its domain, to be missing. */
function isTested({ reads }: SelectorAnalysis, { kind, domain, name }: NameLookup): boolean {
  return (
    reads.names.some(
      (other) => other.mode !== 'value' && other.kind === kind && other.domain === domain && other.name === name,
    ) || reads.domains.some((other) => other.mode === 'test' && other.domain === domain)
  );
}

function isGuarded(analysis: SelectorAnalysis, lookup: NameLookup, types: readonly TypeCandidate[]): boolean {
  if (lookup.mode !== 'value') return true;
  // A presence test counts as a guard for unknown drivers, although it cannot be evaluated for them.
  const lacking = isTested(analysis, lookup)
    ? types.filter((type) => type.presenceOf(lookup.kind, lookup) === 'never')
    : types;
  return !lacking.some((type) => analysis.reaches(type, lookup.node) === 'yes');
}

function retarget(analysis: SelectorAnalysis, lookups: Lookups, meant: KindAndName): Rewrite {
  const writer = new Rewriter(analysis.reads);
  const [{ kind, domain }] = lookups;
  const key = meant.domain === domain ? meant.name : `${meant.domain}/${meant.name}`;
  const title = meant.kind === kind ? `Change to ${key}` : `Read the ${NOUNS[meant.kind]} ${key}`;
  return { title, safe: false, splices: lookups.flatMap((lookup) => writer.retarget(lookup, meant)) };
}

function misnamed(
  analysis: SelectorAnalysis,
  lookup: NameLookup,
  lookups: Lookups,
  problem: NameProblem,
): SelectorFinding {
  const { reads } = analysis;
  const { fault, message, meant } = problem;
  if (fault !== 'domain') {
    const kind = fault === 'removed' || fault === 'deprecated' ? fault : 'unknown';
    return { kind, span: lookup.key, message, rewrites: meant ? [retarget(analysis, lookups, meant)] : [] };
  }
  const domains = reads.domains.filter(({ domain }) => domain === lookup.domain);
  const splices = meant ? domains.map((other) => new Rewriter(reads).key(other, meant.domain)) : [];
  const rewrites = meant ? [{ title: `Change to ${meant.domain}`, safe: false, splices }] : [];
  return { kind: 'unknown', span: (domains[0] ?? lookup).key, message, rewrites };
}

interface Gap {
  readonly message: string;
  /** The one driver whose devices all have the name, where the others' lack it. */
  readonly driver?: string;
  readonly meant?: KindAndName;
  readonly isUnknown?: boolean;
}

function unguarded(analysis: SelectorAnalysis, lookups: Lookups): SelectorFinding[] {
  const gaps = lookups.flatMap((lookup) => {
    const gap = lookup.mode === 'value' ? findGap(analysis, lookup) : undefined;
    return gap ? [{ lookup, ...gap }] : [];
  });
  const [first] = gaps;
  if (!first) return [];
  const exposed = gaps.map(({ lookup }) => lookup);
  const rewrites = [
    ...(first.meant ? [retarget(analysis, lookups, first.meant)] : []),
    ...(first.driver ? [addGuard(analysis.reads, exposed, first.driver)] : []),
    ...(first.isUnknown ? [] : [addGuard(analysis.reads, exposed)]),
  ];
  return [
    { kind: first.isUnknown ? 'unknown' : 'unguarded', span: first.lookup.key, message: first.message, rewrites },
  ];
}

/** The user's devices decide where there are any; otherwise the device types do. */
function findGap(analysis: SelectorAnalysis, lookup: NameLookup): Gap | undefined {
  const { candidates } = analysis;
  const lacks = (candidate: Candidate): boolean => candidate.presenceOf(lookup.kind, lookup) === 'never';
  /** An unknown class may filter out any candidate, so then a name counts as missing only if all of them lack it. */
  const exposed = <T extends Candidate>(reaching: readonly T[]): T[] =>
    reaching.filter(
      (one) =>
        lacks(one) &&
        analysis.reaches(one, lookup.node) === 'yes' &&
        (candidates.passes(one) === 'yes' || reaching.every(lacks)),
    );
  if (candidates.someGroup(() => true)) {
    if (!candidates.someGroup(lacks)) return undefined;
    const groups = analysis.groupsAt(lookup.node);
    const gap = gapInInventory(analysis, lookup, groups, exposed(groups));
    if (gap || (groups.length > 0 && analysis.setting.isBinding)) return gap;
  }
  const types = analysis.typesAt(lookup.node);
  // With no test of the driver, the devices of the others are a risk only if the cluster has any.
  const concerned = driversOf(types) ? exposed(types) : exposed(types).filter(({ driver }) => driver === lookup.domain);
  return concerned.length > 0 ? gapInTypes(analysis, lookup, types, concerned) : undefined;
}

function gapInInventory(
  analysis: SelectorAnalysis,
  lookup: NameLookup,
  groups: readonly DeviceGroup[],
  lacking: readonly DeviceGroup[],
): Gap | undefined {
  const { catalog, isBinding } = analysis.setting;
  const { kind, domain, name } = lookup;
  const example = lacking[0]?.devices[0];
  if (!example) return undefined;
  const [count, total] = [countDevices(lacking), countDevices(groups)];
  const isUnknown = definitionsOf(catalog, kind, lookup).length === 0;
  const isSure = isBinding && lacking.some((group) => analysis.candidates.passes(group) === 'yes');
  // An inventory that may be of another cluster counts only if nothing else describes the driver.
  const isSource = isUnknown && count === total && catalog.forDriver(domain)?.origin === 'inferred';
  if (!isSure && !isSource) return undefined;
  if (count === total) {
    const { message, meant } = onNoDevice(analysis.candidates, groups, lookup, {
      suits: (types) => suitsUses(analysis.reads, [lookup], types),
    });
    return { isUnknown, meant, message: meant ? message : `${message} ${ABORTS}` };
  }
  const having = new Set(groups.filter((group) => !lacking.includes(group)).map(({ input }) => input.driver));
  const byDriver = having.size === 1 && !lacking.some(({ input }) => having.has(input.driver));
  const which = `${count === 1 ? 'namely' : 'such as'} \`${example.name}\` of \`${example.driver}\``;
  const message = `\`${name}\` is missing on ${count} of the ${total} known devices here, ${which}. ${ABORTS}`;
  return { message, driver: byDriver ? [...having][0] : undefined };
}

function gapInTypes(
  analysis: SelectorAnalysis,
  lookup: NameLookup,
  types: readonly TypeCandidate[],
  lacking: readonly TypeCandidate[],
): Gap {
  const drivers = [...new Set(lacking.flatMap(({ driver }) => driver ?? []))];
  const typeNames = (some: readonly TypeCandidate[]): string[] =>
    some.flatMap(({ deviceType }) => deviceType?.name ?? []);
  const isWholeDriver = drivers.length > 1 || drivers[0] !== lookup.domain || typeNames(lacking).length === 0;
  const ofDriver = types.filter((type) => type.driver === drivers[0] && !lacking.includes(type));
  const subject =
    isWholeDriver && ofDriver.length === 0
      ? `Devices of ${fewListed(drivers)}`
      : `Devices of type ${fewListed(typeNames(lacking))}`;
  const [{ presence } = {}] = analysis.definitionsAt(lookup.node, lookup.kind, lookup);
  const having = typeof presence === 'object' ? [...presence].filter(([, how]) => how !== 'never') : [];
  const only = having.length > 0 ? ` Only those of type ${fewListed(having.map(([type]) => type))} do.` : '';
  return { message: `${subject} never have \`${lookup.name}\`, and can reach this read.${only} ${ABORTS}` };
}
