import { cached, groupBy } from '../base/collections';
import { Field } from '../kube/field';
import { DEFAULT_RELEASE } from '../kube/releases';
import { type Labels, readNodeSelector } from '../kube/selectors';
import {
  allowOnly,
  attempt,
  flag,
  list,
  mapOf,
  quantity,
  readExpressions,
  requiredText,
  text,
  Unreadable,
} from '../kube/strictFields';
import { readTaint } from '../kube/taints';
import type { Value } from '../kube/value';
import type {
  AllocatedClaim,
  ClusterNode,
  DeviceClass,
  GateIsOn,
  Inventory,
  Origin,
  ResidentPod,
  Slice,
  TaintRule,
} from './inventoryModel';
import { isResident, readLabels, readNode, readResidentPod } from './inventoryNodes';
import { SliceReader } from './inventorySlice';

export const ALL_GATES_ON: GateIsOn = () => true;

export const RESOURCE_VERSIONS = ['resource.k8s.io/v1', 'resource.k8s.io/v1beta2', 'resource.k8s.io/v1beta1'];

/** The kinds that an inventory is made of, with the versions in which they are served. */
export const INVENTORY_KINDS: ReadonlyMap<string, readonly string[]> = new Map([
  ['ResourceSlice', RESOURCE_VERSIONS],
  ['DeviceClass', RESOURCE_VERSIONS],
  ['ResourceClaim', RESOURCE_VERSIONS],
  ['DeviceTaintRule', ['resource.k8s.io/v1beta2', 'resource.k8s.io/v1alpha3', 'resource.k8s.io/v1']],
  ['Node', ['v1']],
  ['Pod', ['v1']],
  ['Namespace', ['v1']],
]);

/** A claim counts once it is allocated, and a Pod while it is bound. */
export function isInventoryPart(apiVersion: string, kind: string, object: Field): boolean {
  const isCore = INVENTORY_KINDS.get(kind)?.includes('v1');
  if (isCore === undefined || apiVersion.startsWith('resource.k8s.io/') === isCore) return false;
  if (isCore && apiVersion !== 'v1') return false;
  return kind === 'Pod' ? isResident(object) : kind !== 'ResourceClaim' || object.at('status', 'allocation').isSet;
}

function requireVersion(object: Field, served: readonly string[]): void {
  const apiVersion = object.get('apiVersion');
  if (!served.includes(text(apiVersion))) throw new Unreadable(apiVersion, 'is not served by Kubernetes');
}

function nameOf(object: Field): string {
  return object.at('metadata', 'name').string ?? '';
}

function classOf(object: Field, origin: Origin, gateIsOn: GateIsOn): DeviceClass {
  requireVersion(object, RESOURCE_VERSIONS);
  const spec = object.get('spec');
  allowOnly(spec, ['selectors', 'config', 'extendedResourceName']);
  return {
    origin,
    name: requiredText(object.at('metadata', 'name')),
    selectors: readExpressions(spec.get('selectors')),
    extendedResourceName: gateIsOn('DRAExtendedResource') ? spec.get('extendedResourceName').string : undefined,
    created: object.at('metadata', 'creationTimestamp').string,
  };
}

function taintRuleOf(object: Field, origin: Origin): TaintRule {
  const selector = object.at('spec', 'deviceSelector');
  allowOnly(selector, ['driver', 'pool', 'device']);
  const part = (key: string): string | undefined => (selector.get(key).isUnset ? undefined : text(selector.get(key)));
  return {
    origin,
    name: nameOf(object),
    selector: selector.isUnset ? undefined : { driver: part('driver'), pool: part('pool'), device: part('device') },
    taint: readTaint(object.at('spec', 'taint')),
  };
}

function allocationOf(object: Field, origin: Origin): AllocatedClaim {
  const allocation = object.at('status', 'allocation');
  const nodeSelector = allocation.get('nodeSelector');
  return {
    origin,
    namespace: object.at('metadata', 'namespace').string,
    name: nameOf(object),
    nodeSelector: nodeSelector.isUnset ? undefined : readNodeSelector(nodeSelector),
    devices: list(allocation.at('devices', 'results')).map((result) => ({
      request: text(result.get('request')),
      driver: requiredText(result.get('driver')),
      pool: requiredText(result.get('pool')),
      device: requiredText(result.get('device')),
      adminAccess: flag(result.get('adminAccess')),
      isShare: !result.get('shareID').isUnset,
      consumedCapacity: mapOf(result.get('consumedCapacity'), quantity),
    })),
  };
}

/** A DeviceClass from outside any inventory; `undefined` if it is templated or malformed. */
export function readDeviceClass(value: Value, origin: Origin, gateIsOn = ALL_GATES_ON): DeviceClass | undefined {
  const read = attempt(() => classOf(new Field(value), origin, gateIsOn));
  return read instanceof Unreadable ? undefined : read;
}

/** Takes one object at a time and keeps none, so that a large dump can be loaded in slices of work. */
export class InventoryBuilder {
  // A cluster holds one object of a name, so a later one replaces an earlier one. Those with no name all count.
  private readonly slices = new Map<string | Slice, Slice>();
  private readonly taintRules = new Map<string | TaintRule, TaintRule>();
  private readonly claims = new Map<string | AllocatedClaim, AllocatedClaim>();
  private readonly classes = new Map<string, DeviceClass>();
  private readonly nodes = new Map<string, ClusterNode>();
  private readonly pods = new Map<string | ResidentPod, ResidentPod>();
  private readonly namespaces = new Map<string, Labels>();
  private readonly skipped: Inventory['skipped'][number][] = [];
  private readonly sliceReader: SliceReader;

  constructor(
    private readonly gateIsOn = ALL_GATES_ON,
    private readonly release = DEFAULT_RELEASE,
  ) {
    this.sliceReader = new SliceReader(gateIsOn, release);
  }

  /** Ignores what is no part of an inventory. */
  add(value: Value, origin: Origin): void {
    const object = new Field(value);
    const kind = object.get('kind').string ?? '';
    if (!isInventoryPart(object.get('apiVersion').string ?? '', kind, object)) return;
    const outcome = attempt(() => {
      requireVersion(object, INVENTORY_KINDS.get(kind) ?? []);
      this.store(kind, object, origin);
    });
    if (outcome instanceof Unreadable)
      this.skipped.push({ origin, kind, reason: outcome.reason, field: outcome.field });
  }

  build(): Inventory {
    const slices = [...this.slices.values()];
    return {
      release: this.release,
      slices,
      devices: slices.flatMap((slice) => slice.devices),
      drivers: new Set(slices.map((slice) => slice.driver)),
      classes: new Map(this.classes),
      taintRules: [...this.taintRules.values()],
      allocatedClaims: [...this.claims.values()],
      nodes: [...this.nodes.values()],
      pods: [...this.pods.values()],
      namespaces: new Map(this.namespaces),
      skipped: [...this.skipped],
    };
  }

  private store(kind: string, object: Field, origin: Origin): void {
    if (kind === 'ResourceSlice') {
      const slice = this.sliceReader.read(object, origin);
      this.slices.set(slice.name || slice, slice);
    } else if (kind === 'DeviceClass') {
      const deviceClass = classOf(object, origin, this.gateIsOn);
      this.classes.set(deviceClass.name, deviceClass);
    } else if (kind === 'ResourceClaim') {
      const claim = allocationOf(object, origin);
      this.claims.set(claim.name ? `${claim.namespace}/${claim.name}` : claim, claim);
    } else if (kind === 'Node') {
      const node = readNode(object, origin);
      this.nodes.set(node.name, node);
    } else if (kind === 'Pod') {
      const pod = readResidentPod(object, origin);
      this.pods.set(pod.name ? `${pod.namespace}/${pod.name}` : pod, pod);
    } else if (kind === 'Namespace') {
      this.namespaces.set(nameOf(object), readLabels(object));
    } else if (this.gateIsOn('DRADeviceTaints') && this.gateIsOn(this.release.idleKinds[kind] ?? '')) {
      const rule = taintRuleOf(object, origin);
      if (rule.selector || this.release.behaviour.bareTaintRuleTaintsAll) this.taintRules.set(rule.name || rule, rule);
    }
  }
}

export function buildInventory(
  objects: Iterable<{ readonly value: Value; readonly origin?: Origin }>,
  gateIsOn = ALL_GATES_ON,
  release = DEFAULT_RELEASE,
): Inventory {
  const builder = new InventoryBuilder(gateIsOn, release);
  for (const { value, origin } of objects) builder.add(value, origin);
  return builder.build();
}

const allocations = new WeakMap<Inventory, ReadonlyMap<string, readonly AllocatedClaim[]>>();

/** A claim or a lookup without a namespace matches any. */
export function allocatedClaimNamed(
  inventory: Inventory,
  name: string,
  namespace?: string,
): AllocatedClaim | undefined {
  return cached(allocations, inventory, () => groupBy(inventory.allocatedClaims, (claim) => claim.name))
    .get(name)
    ?.find((claim) => namespace === undefined || (claim.namespace ?? namespace) === namespace);
}
