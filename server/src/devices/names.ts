import { nearest } from '../base/nearest';
import { didYouMean, fewListed } from '../base/words';
import type { DriverCatalog } from './catalog';
import { NUMBER_PLACEHOLDER, findName, qualify } from './driverSchema';
import type { DriverSchema, NameKind, NameSchema, NameType, QualifiedName } from './driverSchema';
import { describeType } from './values';

export const NOUNS: Readonly<Record<NameKind, string>> = { attributes: 'attribute', capacity: 'capacity' };

export interface KindAndName extends QualifiedName {
  readonly kind: NameKind;
}

export interface NameProblem {
  readonly fault: 'domain' | 'name' | 'kind' | 'removed' | 'deprecated';
  readonly message: string;
  readonly meant?: KindAndName;
  /** A near miss of a name in a closed schema: a mistake even in code that is ready for the name to be missing. */
  readonly evident: boolean;
  /** `meant` is alike in meaning, and not in spelling. */
  readonly isRelated?: boolean;
}

/** Where a name is used. */
export interface NameUse {
  /** The drivers whose devices it is looked for on; `undefined` if they could be any. */
  readonly drivers?: readonly string[];
  readonly className?: string;
  /** Whether an attribute of one of these types would do there. By default any would. */
  readonly suits?: (types: readonly NameType[]) => boolean;
}

/** The same letters but for case and order, or with one left out: too close to be a name of its own. */
export function slipFor(word: string, names: Iterable<string>): string | undefined {
  const letters = (text: string): string => [...text.toLowerCase()].sort().join('');
  const lacksOne = (name: string): boolean =>
    word.length > 4 && [...name].some((_, i) => name.slice(0, i) + name.slice(i + 1) === word);
  return nearest(
    word,
    [...names].filter((name) => letters(name) === letters(word) || lacksOne(name)),
  );
}

/** For a name that no driver can have. */
export function likelyDriver(catalog: DriverCatalog, written: string): string | undefined {
  return catalog.driverOfResource(written) ?? nearest(written, catalog.driverNames());
}

function everySchema(catalog: DriverCatalog): DriverSchema[] {
  return [...new Set([...catalog.schemas(), ...catalog.observed()])];
}

/** Each entry for a name, declared or seen in the inventory: of `drivers` if they have one, else of all. */
export function definitionsOf(
  catalog: DriverCatalog,
  kind: NameKind,
  name: QualifiedName,
  drivers?: readonly string[],
): NameSchema[] {
  const entries = (schemas: DriverSchema[]): NameSchema[] =>
    schemas.flatMap((schema) => findName(schema, kind, name) ?? []);
  const all = everySchema(catalog);
  const own = entries(all.filter((schema) => drivers?.includes(schema.name)));
  return own.length > 0 ? own : entries(all);
}

export function driverMayPublish(catalog: DriverCatalog, driver: string, kind: NameKind, name: QualifiedName): boolean {
  const schema = catalog.forDriver(driver);
  if (!schema || schema.origin === 'inferred') return true;
  const seen = catalog.observed().find((observed) => observed.name === driver);
  if (seen && findName(seen, kind, name)) return true;
  const entry = findName(schema, kind, name);
  if (entry) return !entry.removed;
  // Even a driver that is open to additions keeps out of the domain of one that is not.
  return schema.open && catalog.forDriver(name.domain)?.open !== false;
}

/** The names in use, with the number in `like` standing in for that of a family. */
function namesIn(schemas: readonly DriverSchema[], like: string): KindAndName[] {
  const number = /\d+/.exec(like)?.[0] ?? NUMBER_PLACEHOLDER;
  return (['attributes', 'capacity'] as const).flatMap((kind) =>
    schemas
      .flatMap((schema) => schema[kind].filter(({ removed }) => !removed))
      .map(({ domain, name }) => ({ kind, domain, name: name.replace(NUMBER_PLACEHOLDER, number) }))
      .filter(({ name }) => !name.includes(NUMBER_PLACEHOLDER)),
  );
}

function typesOf(definitions: readonly NameSchema[]): NameType[] {
  return [...new Set(definitions.flatMap(({ types }) => types))];
}

/** A name of a type that would not do is mentioned, and is not taken to be meant: the written one may be a newer name. */
export function suggestName(
  catalog: DriverCatalog,
  written: KindAndName,
  near: KindAndName | undefined,
  { drivers, suits }: NameUse,
): { hint: string; meant?: KindAndName } {
  if (!near) return { hint: '' };
  const name = near.domain === written.domain ? near.name : `${near.domain}/${near.name}`;
  const types = typesOf(definitionsOf(catalog, near.kind, near, drivers));
  if (near.name !== written.name && types.length > 0 && suits?.(types) === false)
    return { hint: ` The nearest name is \`${name}\`, which is ${types.map(describeType).join(' or ')}.` };
  const hint = near.kind === written.kind ? didYouMean(name) : ` Did you mean the ${NOUNS[near.kind]} \`${name}\`?`;
  return { hint, meant: near };
}

/** The likeliest name among those that these schemas list: the same one elsewhere, or a near one. */
export function likelyName(
  written: KindAndName,
  schemas: readonly DriverSchema[],
  find = nearest,
): KindAndName | undefined {
  const rank = ({ kind, domain }: KindAndName): number =>
    Number(kind !== written.kind) + Number(domain !== written.domain);
  const names = namesIn(schemas, written.name).sort((a, b) => rank(a) - rank(b));
  const words = names.map(({ name }) => name);
  const word = words.includes(written.name) ? written.name : find(written.name, words);
  return names.find((candidate) => candidate.name === word && (word !== written.name || rank(candidate) > 0));
}

/** What the schemas hold against a name. One that they cannot rule out has no problem. */
export function nameProblem(catalog: DriverCatalog, written: KindAndName, use: NameUse): NameProblem | undefined {
  const { kind, domain, name } = written;
  const definitions = definitionsOf(catalog, kind, written, use.drivers);
  if (definitions.some(({ removed }) => !removed))
    return otherDriver(catalog, written, use) ?? retirement(catalog, written, definitions);
  if (definitions.length > 0) return retirement(catalog, written, definitions);

  const otherKind = kind === 'capacity' ? 'attributes' : 'capacity';
  if (definitionsOf(catalog, otherKind, written).some(({ removed }) => !removed)) {
    const is = otherKind === 'capacity' ? 'a capacity, not an attribute' : 'an attribute, not a capacity';
    const meant = { ...written, kind: otherKind } as const;
    const message = `\`${name}\` is ${is}.`;
    return { fault: 'kind', message, meant, evident: isClosed(catalog, domain) };
  }
  const inDomain = (schema: DriverSchema): boolean =>
    schema.name === domain || [...schema.attributes, ...schema.capacity].some((entry) => entry.domain === domain);
  const publishers = everySchema(catalog).filter(inDomain);
  if (publishers.length === 0) return use.drivers?.includes(domain) ? undefined : unknownDomain(catalog, written, use);

  const owners = publishers.filter((schema) => schema.name === domain);
  const [authority] = owners.length > 0 ? owners : publishers;
  const closed = authority?.open === false;
  const sources = authority?.shared
    ? [...owners, ...schemasOf(catalog, use.drivers)]
    : owners.length > 0
      ? owners
      : publishers;
  const near = likelyName(written, sources, closed ? nearest : slipFor);
  const { hint, meant } = suggestName(catalog, written, near ?? relatedName(written, sources), use);
  // What was only inferred is for the inventory's own devices to bear out.
  if (!closed && (!near || !meant || authority?.origin === 'inferred')) return undefined;
  const others = namesIn(sources, name).filter((other) => other.kind === kind && other.domain === domain);
  const list = others.length > 0 ? ` It has ${fewListed([...new Set(others.map((other) => other.name))])}.` : '';
  const message = `\`${domain}\` has no ${closed ? '' : 'known '}${NOUNS[kind]} \`${name}\`.${hint || list}`;
  return { fault: 'name', message, meant, evident: closed && !!near && meant?.domain === domain, isRelated: !near };
}

function isClosed(catalog: DriverCatalog, domain: string): boolean {
  return catalog.schemas().some(({ name, open }) => name === domain && !open);
}

/** Words that people use for a name, on any driver that has that name. */
const SYNONYMS: Readonly<Record<string, RegExp>> = {
  productName: /model|product|gpu(name|type)|^name$/i,
  model: /product/i,
  memory: /vram|^mem/i,
  cudaComputeCapability: /computeCap|cudaM(aj|in)or/i,
};

/** A name that is too far off to be a slip, such as `memory` for `memoryGiB`. */
function relatedName(written: KindAndName, schemas: readonly DriverSchema[]): KindAndName | undefined {
  const names = namesIn(schemas, written.name).filter(({ domain }) => domain === written.domain);
  const lower = written.name.toLowerCase();
  const parts = names.filter(({ name }) => name.length > 4 && lower.includes(name.toLowerCase()));
  return (
    parts.sort((a, b) => b.name.length - a.name.length)[0] ??
    names.find(({ name }) => Object.hasOwn(SYNONYMS, name) && SYNONYMS[name]?.test(written.name))
  );
}

function schemasOf(catalog: DriverCatalog, drivers: readonly string[] = []): DriverSchema[] {
  return everySchema(catalog).filter((schema) => drivers.includes(schema.name));
}

function retirement(
  catalog: DriverCatalog,
  written: KindAndName,
  definitions: readonly NameSchema[],
): NameProblem | undefined {
  const { kind, domain, name } = written;
  const { removed } = definitions.every((entry) => entry.removed) ? (definitions[0] ?? {}) : {};
  const deprecated = definitions.find((entry) => entry.deprecated)?.deprecated;
  if (!removed && !deprecated) return undefined;
  const use = (removed ?? deprecated)?.use;
  const successor = use === undefined ? undefined : { kind, ...qualify(use, domain) };
  const [before, after] = [typesOf(definitions), successor ? typesOf(definitionsOf(catalog, kind, successor)) : []];
  const differs = before.length > 0 && after.length > 0 && !after.some((type) => before.includes(type));
  const meant = differs ? undefined : successor;
  const which = differs ? `, which is ${after.map(describeType).join(' or ')}` : '';
  const instead = use === undefined ? '' : ` Use \`${use}\`${which}.`;
  if (!removed) {
    const message = `\`${name}\` is deprecated${deprecated?.since ? ` since ${deprecated.since}` : ''}.${instead}`;
    return { fault: 'deprecated', message, meant, evident: false };
  }
  const last = removed.after ? `; the last release with it was ${removed.after}` : '';
  const message = `\`${domain}\` no longer publishes \`${name}\`${last}.${instead || ' It has no replacement.'}`;
  return { fault: 'removed', message, meant, evident: false };
}

/** A real name, looked for on the devices of a driver that does not have it. */
function otherDriver(catalog: DriverCatalog, written: KindAndName, use: NameUse): NameProblem | undefined {
  const { kind, domain, name } = written;
  const { drivers } = use;
  if (!drivers || drivers.some((driver) => driverMayPublish(catalog, driver, kind, written))) return undefined;
  const { hint, meant } = suggestName(catalog, written, likelyName(written, schemasOf(catalog, drivers)), use);
  const message = `Devices of ${fewListed(drivers)} have no ${NOUNS[kind]} \`${domain}/${name}\`.`;
  return { fault: 'name', message: message + hint, meant, evident: false };
}

function unknownDomain(catalog: DriverCatalog, written: KindAndName, use: NameUse): NameProblem | undefined {
  const { kind, domain, name } = written;
  const { drivers, className } = use;
  const problem = (message: string, meant: string | undefined, evident: boolean): NameProblem => ({
    fault: 'domain',
    message: message + didYouMean(meant),
    meant: meant === undefined ? undefined : { kind, domain: meant, name },
    evident,
  });
  const own = schemasOf(catalog, drivers);
  const domainsWithName = (schemas: DriverSchema[]): string[] =>
    namesIn(schemas, name).flatMap((other) => (other.name === name ? other.domain : []));
  const [home] = domainsWithName(own);
  const classDriver = catalog.deviceClass(domain)?.driver ?? (domain === className ? home : undefined);
  if (classDriver !== undefined && classDriver !== domain)
    return problem(`\`${domain}\` is a DeviceClass, not a domain of names.`, classDriver, false);
  if (domain.includes('/'))
    return problem(
      `\`${domain}\` is not a domain: a domain has no \`/\`.`,
      home ?? catalog.driverOfResource(domain),
      false,
    );
  const slip = slipFor(domain, domainsWithName(everySchema(catalog)));
  if (slip !== undefined)
    return problem(`No known driver has the domain \`${domain}\`.`, slip, isClosed(catalog, slip));
  const asName = namesIn(own, domain).find((other) => other.name === domain);
  if (asName) {
    const right = `device.${asName.kind}["${asName.domain}"].${domain}`;
    return problem(`\`${domain}\` is a name, and its domain must come first. Write \`${right}\`.`, undefined, false);
  }
  const dotted = drivers?.find((driver) => driver.startsWith(`${domain}.${name}`));
  if (dotted)
    return problem(`A domain with dots goes in brackets. Write \`device.${kind}["${dotted}"]\`.`, undefined, false);
  if (!drivers?.every((driver) => catalog.forDriver(driver)?.open === false)) return undefined;
  const near = nearest(
    domain,
    namesIn(own, name).map((other) => other.domain),
  );
  return problem(
    `Devices of ${fewListed(drivers)} have no domain \`${domain}\`.`,
    home ?? near,
    home?.endsWith(`.${domain}`) === true,
  );
}
