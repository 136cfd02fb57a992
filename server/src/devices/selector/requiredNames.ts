import { fewListed } from '../../base/words';
import {
  NOUNS,
  definitionsOf,
  nameProblem,
  likelyName,
  type KindAndName,
  type NameProblem,
  type NameUse,
  suggestName,
} from '../names';
import { driversOf, type Candidates } from './analysis';
import { countDevices, type Candidate, type DeviceGroup } from './candidates';

/** Says that none of these devices has the name, and what they have that is like it. */
export function onNoDevice(
  { setting }: Candidates,
  groups: readonly DeviceGroup[],
  written: KindAndName,
  use: NameUse = {},
): { message: string; meant?: KindAndName } {
  const { catalog } = setting;
  const total = countDevices(groups);
  const seen = catalog.observed().filter(({ name }) => groups.some(({ input }) => input.driver === name));
  const near = definitionsOf(catalog, written.kind, written).length === 0 ? likelyName(written, seen) : undefined;
  const { hint, meant } = suggestName(catalog, written, near, use);
  const subject =
    total === 1 ? 'The only known device here does not have' : `None of the ${total} known devices here has`;
  return { meant, message: `${subject} the ${NOUNS[written.kind]} \`${written.name}\`.${hint}` };
}

/** Why no candidate can have a name that a constraint or a request for capacity demands of it. */
export function checkRequiredName(candidates: Candidates, written: KindAndName): NameProblem | undefined {
  const { catalog, className } = candidates.setting;
  const { kind, domain, name } = written;
  const { types, groups } = candidates;
  const problem = nameProblem(catalog, written, { drivers: driversOf(types), className });
  if (problem) return problem;
  // The devices of a group agree only on the names that the selectors read.
  if (groups.some(({ devices }) => devices.some((device) => device[kind].has(`${domain}/${name}`)))) return undefined;
  const isInferred = catalog.forDriver(domain)?.origin === 'inferred';
  if (groups.length > 0 && isInferred && definitionsOf(catalog, kind, written).length === 0)
    return { fault: 'name', evident: false, ...onNoDevice(candidates, groups, written) };
  const lacks = (type: Candidate): boolean => type.presenceOf(kind, written) === 'never';
  if (!driversOf(types) || !types.every(lacks)) return undefined;
  const names = types.map(({ deviceType, driver }) => deviceType?.name ?? driver ?? '');
  return { fault: 'name', evident: false, message: `Devices of type ${fewListed(names)} never have \`${name}\`.` };
}
