import type { ReadBundled } from '../kube/bundled';
import { once } from '../base/collections';
import type { Value } from '../kube/value';
import { findName, type DriverClass, type DriverSchema, type NameKind, type NameSchema } from './driverSchema';
import { inferSchemas } from './inferSchemas';
import type { Inventory } from './inventoryModel';
import { readDriverSchema } from './readDriverSchema';

/** Device plugins whose DRA driver installs a class for the same devices, without naming the resource. */
const PLUGIN_CLASSES = new Map([
  ['amd.com/gpu', 'gpu.amd.com'],
  ['gpu.intel.com/i915', 'gpu.intel.com'],
  ['gpu.intel.com/xe', 'gpu.intel.com'],
  ['habana.ai/gaudi', 'gaudi.intel.com'],
  ['google.com/tpu', 'tpu.google.com'],
  ['aws.amazon.com/neuron', 'neuron.aws.com'],
]);

const bundled = new WeakMap<ReadBundled, readonly DriverSchema[]>();

function readBundledSchemas(read: ReadBundled): readonly DriverSchema[] {
  const names = (read('drivers/index.json') as { schemas: string[] } | undefined)?.schemas ?? [];
  const schemas =
    bundled.get(read) ??
    names.flatMap((name) => readDriverSchema(read(`drivers/${name}.json`) as Value, 'bundled').schema ?? []);
  bundled.set(read, schemas);
  return schemas;
}

function firstOfEachName<T extends { readonly name: string }>(all: readonly T[]): T[] {
  return all.filter((one, i) => all.findIndex(({ name }) => name === one.name) === i);
}

/** A driver that lists a shared name need not repeat its type and description. */
function withSharedNames(schema: DriverSchema, all: readonly DriverSchema[]): DriverSchema {
  const complete = (kind: NameKind, own: NameSchema): NameSchema => {
    const owner = all.find(({ shared, name }) => shared && name === own.domain);
    const base = owner && findName(owner, kind, own);
    if (!base) return own;
    return {
      ...own,
      types: own.types.length > 0 ? own.types : base.types,
      description: own.description ?? base.description,
      perCluster: own.perCluster ?? base.perCluster,
      values: own.values ?? base.values,
      examples: own.examples.length > 0 ? own.examples : base.examples,
    };
  };
  return {
    ...schema,
    attributes: schema.attributes.map((own) => complete('attributes', own)),
    capacity: schema.capacity.map((own) => complete('capacity', own)),
  };
}

/** What is known of each driver: the user's schema, else the bundled one, else what an inventory shows. */
export class DriverCatalog {
  private readonly byInventory = new WeakMap<Inventory, DriverCatalog>();
  /** What the inventory's drivers are seen to publish, whether or not they have a declared schema. */
  readonly observed = once(() => (this.inventory ? inferSchemas(this.inventory) : []));
  /** One for each driver and shared domain. */
  readonly schemas = once(() => firstOfEachName([...this.declared(), ...this.observed()]));

  private constructor(
    private readonly declared: () => readonly DriverSchema[],
    readonly inventory?: Inventory,
  ) {}

  /** Reads nothing until it is asked something. */
  static create(read: ReadBundled, userSchemas: readonly DriverSchema[] = []): DriverCatalog {
    return new DriverCatalog(
      once(() => [...userSchemas, ...readBundledSchemas(read)].map((schema, _, all) => withSharedNames(schema, all))),
    );
  }

  /** Also knows the user's devices. A sample says nothing of the user's cluster, so do not pass one. */
  withInventory(inventory: Inventory | undefined): DriverCatalog {
    if (!inventory) return this;
    const catalog = this.byInventory.get(inventory) ?? new DriverCatalog(this.declared, inventory);
    this.byInventory.set(inventory, catalog);
    return catalog;
  }

  forDriver(driver: string): DriverSchema | undefined {
    return this.schemas().find(({ name, shared }) => name === driver && !shared);
  }

  driverNames(): string[] {
    return this.schemas().flatMap(({ name, shared }) => (shared ? [] : name));
  }

  /** The schema that owns the domain, if any, and then the others that publish names in it. */
  forDomain(domain: string): DriverSchema[] {
    const publishes = (schema: DriverSchema): boolean =>
      schema.attributes.some((name) => name.domain === domain) ||
      schema.capacity.some((name) => name.domain === domain);
    const schemas = this.schemas();
    return [
      ...schemas.filter(({ name }) => name === domain),
      ...schemas.filter((schema) => schema.name !== domain && publishes(schema)),
    ];
  }

  /** Those that drivers install. A user's schema hides a bundled class only by naming it. */
  readonly deviceClasses = once((): readonly DriverClass[] =>
    firstOfEachName(this.declared().flatMap((schema) => schema.deviceClasses)),
  );

  deviceClass(name: string): DriverClass | undefined {
    return this.deviceClasses().find((deviceClass) => deviceClass.name === name);
  }

  /** For each well-known extended resource, the class that stands for the same devices. */
  readonly classesOfResources = once((): readonly DriverClass[] => [
    ...this.deviceClasses().filter(({ extendedResourceName }) => extendedResourceName),
    ...[...PLUGIN_CLASSES].flatMap(([extendedResourceName, name]) => {
      const found = this.deviceClass(name);
      return found ? { ...found, extendedResourceName } : [];
    }),
  ]);

  /** The driver of the devices that a name such as `nvidia.com/gpu` stands for. */
  driverOfResource(resource: string): string | undefined {
    const [domain = '', name] = resource.toLowerCase().split('/');
    const ofClass = this.classesOfResources().find((one) => one.extendedResourceName === resource.toLowerCase());
    const named = [`${name}.${domain}`, domain].flatMap(
      (guess) => this.forDriver(guess)?.name ?? this.deviceClass(guess)?.driver ?? [],
    );
    return ofClass?.driver ?? named[0];
  }
}
