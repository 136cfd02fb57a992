import { ALL_GATES_ON, RESOURCE_VERSIONS } from '../devices/inventory';
import type { AllocatedClaim, GateIsOn, Origin } from '../devices/inventoryModel';
import { Field } from '../kube/field';
import type { Quantity } from '../kube/quantity';
import {
  allowOnly,
  attempt,
  flag,
  integer,
  leaveUnsimulated,
  list,
  mapOf,
  quantity,
  readExpressions,
  requiredText,
  text,
  Unreadable,
} from '../kube/strictFields';
import { readToleration, type Toleration } from '../kube/taints';
import type { Path, Value } from '../kube/value';

/** One way to meet a request: its `exactly`, or an item of its `firstAvailable`. Paths start at the claim's spec. */
export interface Option {
  /** As allocation results name it: `request` or `request/subrequest`. */
  readonly name: string;
  /** Of the map that holds `deviceClassName`. */
  readonly path: Path;
  readonly className: string;
  readonly selectors: readonly { readonly expression: string; readonly path: Path }[];
  readonly count: number | 'all';
  /** Where the count is written, or would be. */
  readonly countPaths: readonly Path[];
  readonly adminAccess: boolean;
  readonly tolerations: readonly Toleration[];
  readonly capacity: ReadonlyMap<string, Quantity>;
}

export interface Request {
  readonly name: string;
  readonly path: Path;
  /** In order of preference. */
  readonly options: readonly Option[];
}

export interface Constraint {
  readonly kind: 'match' | 'distinct';
  readonly path: Path;
  readonly attribute: string;
  /** Empty for all of the claim's. */
  readonly requests: readonly string[];
}

/** A ground on which a driver refuses to prepare a claim that got its devices. The scheduler knows nothing of it. */
export type DriverRule = { readonly driver: string } & (
  | { readonly kind: 'whole-node' }
  /** The parameter at `path` needs a gate that is off. It configures `requests`, or all if that is empty. */
  | { readonly kind: 'gate-off'; readonly gate: string; readonly path: Path; readonly requests: readonly string[] }
);

interface ClaimIdentity {
  readonly name: string;
  readonly origin?: Origin;
  /** For a ResourceClaim that holds its devices already. It then needs none, but ties its pods to their nodes. */
  readonly allocated?: AllocatedClaim;
  readonly driverRules?: readonly DriverRule[];
}

export interface Claim extends ClaimIdentity {
  readonly requests: readonly Request[];
  readonly constraints: readonly Constraint[];
  /** Made up by the scheduler for a pod's extended resources: `spec` is then the pod's. */
  readonly isImplicit: boolean;
  readonly spec: Value;
  /** Reads an edited `spec`, so that a suggested change is tried exactly as it would be written. */
  readonly reread: (spec: Value) => Claim | Unreadable;
}

const OPTION_FIELDS = [
  'deviceClassName',
  'selectors',
  'allocationMode',
  'count',
  'tolerations',
  'capacity',
  'derivedAttributes',
];
const MAX_ITEMS = 32;
export const MAX_OPTIONS = 8;

export function covers(constraint: Pick<Constraint, 'requests'>, request: Request, option: Option): boolean {
  const { requests } = constraint;
  return requests.length === 0 || requests.includes(request.name) || requests.includes(option.name);
}

export function optionsOf(claims: readonly Claim[]): { claim: Claim; request: Request; option: Option }[] {
  return claims.flatMap((claim) =>
    claim.requests.flatMap((request) => request.options.map((option) => ({ claim, request, option }))),
  );
}

function boundedList(field: Field, limit: number): Field[] {
  const items = list(field);
  if (items.length > limit) throw new Unreadable(field, `has more than ${limit} items`);
  return items;
}

function requireUniqueNames(items: readonly Field[]): void {
  const names = items.map((item) => requiredText(item.get('name')));
  const repeat = items[names.findIndex((name, i) => names.indexOf(name) < i)];
  if (repeat) throw new Unreadable(repeat.get('name'), 'is used twice');
}

function readDeviceToleration(toleration: Field): Toleration {
  allowOnly(toleration, ['key', 'operator', 'value', 'effect', 'tolerationSeconds']);
  const read = readToleration(toleration);
  if (read.operator !== 'Equal' && read.operator !== 'Exists')
    throw new Unreadable(toleration.get('operator'), 'is neither Equal nor Exists');
  return read;
}

function readCount(holder: Field): number | 'all' {
  const mode = text(holder.get('allocationMode')) || 'ExactCount';
  const count = integer(holder.get('count'));
  if (mode !== 'ExactCount' && mode !== 'All')
    throw new Unreadable(holder.get('allocationMode'), 'is neither ExactCount nor All');
  if (count < 0n) throw new Unreadable(holder.get('count'), 'is negative');
  if (mode === 'All' && count !== 0n) throw new Unreadable(holder.get('count'), 'is set with allocationMode All');
  return mode === 'All' ? 'all' : Number(count) || 1;
}

function readOption(holder: Field, name: string, gateIsOn: GateIsOn): Option {
  const { path } = holder;
  const capacity = holder.get('capacity');
  allowOnly(capacity, ['requests']);
  boundedList(holder.get('selectors'), MAX_ITEMS);
  leaveUnsimulated(holder.get('derivedAttributes'), 'DRADerivedAttributes', gateIsOn);
  return {
    name,
    path,
    className: requiredText(holder.get('deviceClassName')),
    selectors: readExpressions(holder.get('selectors')).map((expression, i) => ({
      expression,
      path: [...path, 'selectors', i, 'cel', 'expression'],
    })),
    count: readCount(holder),
    countPaths: [[...path, 'count']],
    adminAccess: flag(holder.get('adminAccess')),
    tolerations: list(holder.get('tolerations')).map(readDeviceToleration),
    capacity: gateIsOn('DRAConsumableCapacity') ? mapOf(capacity.get('requests'), quantity) : new Map(),
  };
}

function readRequest(request: Field, isFlat: boolean, gateIsOn: GateIsOn): Request {
  const name = requiredText(request.get('name'));
  const exactFields = [...OPTION_FIELDS, 'adminAccess'];
  allowOnly(request, ['name', 'firstAvailable', ...(isFlat ? exactFields : ['exactly'])]);
  const exactly = isFlat ? request : request.get('exactly');
  const hasExact = isFlat ? text(request.get('deviceClassName')) !== '' : !exactly.isUnset;
  const alternatives = gateIsOn('DRAPrioritizedList') ? boundedList(request.get('firstAvailable'), MAX_OPTIONS) : [];
  if (hasExact === alternatives.length > 0)
    throw new Unreadable(request, `needs either ${isFlat ? 'deviceClassName' : 'exactly'} or firstAvailable`);
  if (hasExact && !isFlat) allowOnly(exactly, exactFields);
  requireUniqueNames(alternatives);
  const options = alternatives.map((alternative) => {
    allowOnly(alternative, ['name', ...OPTION_FIELDS]);
    return readOption(alternative, `${name}/${text(alternative.get('name'))}`, gateIsOn);
  });
  return { name, path: request.path, options: hasExact ? [readOption(exactly, name, gateIsOn)] : options };
}

function readConstraint(constraint: Field, requests: readonly Request[], gateIsOn: GateIsOn): Constraint {
  allowOnly(constraint, ['requests', 'matchAttribute', 'distinctAttribute']);
  const isDistinct =
    constraint.get('matchAttribute').isUnset &&
    !constraint.get('distinctAttribute').isUnset &&
    gateIsOn('DRAConsumableCapacity');
  const attribute = constraint.get(isDistinct ? 'distinctAttribute' : 'matchAttribute');
  if (!requiredText(attribute).includes('/')) throw new Unreadable(attribute, 'has no domain');
  const names = list(constraint.get('requests')).map((item) => {
    const name = text(item);
    if (!requests.some((request) => request.name === name || request.options.some((option) => option.name === name)))
      throw new Unreadable(item, 'names no request');
    return name;
  });
  return {
    kind: isDistinct ? 'distinct' : 'match',
    path: constraint.path,
    attribute: text(attribute),
    requests: names,
  };
}

/**
 * From the `spec` of a ResourceClaim, or the `spec.spec` of a template. `Unreadable` has the reason, and the field,
 * when the spec is templated or invalid in a way that bears on allocation.
 */
export function readClaim(
  spec: Value,
  apiVersion: string,
  identity: ClaimIdentity,
  gateIsOn = ALL_GATES_ON,
): Claim | Unreadable {
  return attempt(() => {
    if (!RESOURCE_VERSIONS.includes(apiVersion))
      throw new Unreadable(new Field(apiVersion), `is in ${apiVersion}, which Kubernetes does not serve`);
    const root = new Field(spec);
    const devices = root.get('devices');
    allowOnly(root, ['devices']);
    allowOnly(devices, ['requests', 'constraints', 'config']);
    const items = boundedList(devices.get('requests'), MAX_ITEMS);
    requireUniqueNames(items);
    const requests = items.map((item) => readRequest(item, apiVersion.endsWith('/v1beta1'), gateIsOn));
    const constraints = boundedList(devices.get('constraints'), MAX_ITEMS);
    return {
      ...identity,
      requests,
      constraints: constraints.map((item) => readConstraint(item, requests, gateIsOn)),
      isImplicit: false,
      spec,
      reread: (edited) => readClaim(edited, apiVersion, identity, gateIsOn),
    };
  });
}

/** The claim as if `request` were its only one, under the constraints that cover it. */
export function onlyRequest(claim: Claim, request: Request): Claim {
  return {
    ...claim,
    requests: [request],
    driverRules: claim.requests.length > 1 ? [] : claim.driverRules,
    constraints: claim.constraints.filter((rule) => request.options.some((option) => covers(rule, request, option))),
    reread: (spec) => {
      const edited = claim.reread(spec);
      if (edited instanceof Unreadable) return edited;
      return onlyRequest(edited, edited.requests.find(({ name }) => name === request.name) ?? request);
    },
  };
}
