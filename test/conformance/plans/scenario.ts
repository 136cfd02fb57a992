import type { ValueMap } from '../../../server/src/kube/value';
import { times } from '../fit/devices';
import { Random } from '../random';
import { templateOf } from '../scheduling/deviceNeeds';
import { DRA, FABRIC, GPU, GPU_RESOURCE, HOSTNAME, NAMESPACE, NIC, POOL, ZONE, inNamespace } from '../scheduling/names';
import { GANG_GATES } from '../scheduling/workloads';

/** One workload, with the objects that are applied just before it. */
export interface Part {
  workload: ValueMap;
  companions: ValueMap[];
  pods: number;
}

export interface Scenario {
  featureGates: Record<string, boolean>;
  inventory: ValueMap[];
  parts: Part[];
  /** A KubeSchedulerConfiguration. */
  configuration?: ValueMap;
}

interface Topics {
  plugin: boolean;
  models: boolean;
  nics: boolean;
  fabric: boolean;
  compute: boolean;
  gangs: boolean;
  rules: boolean;
}

const SCHEDULING = 'scheduling.k8s.io/v1alpha2';

function slice(driver: string, pool: string, reach: ValueMap, devices: ValueMap[]): ValueMap {
  const spec = { driver, ...reach, pool: { name: pool, generation: 1, resourceSliceCount: 1 }, devices };
  return { apiVersion: DRA, kind: 'ResourceSlice', metadata: { name: `${pool}-${driver}` }, spec };
}

function machine(random: Random, topics: Topics, name: string, gpus: number): ValueMap[] {
  const labels = { [HOSTNAME]: name, [ZONE]: random.pick(['east', 'west']), [POOL]: random.pick(['a', 'a', 'b']) };
  const cpu = random.pick([8, 16, 16, 32]);
  const allocatable = {
    cpu: `${cpu}`,
    memory: `${cpu * random.pick([2, 4])}Gi`,
    pods: '110',
    ...(topics.plugin && { [GPU_RESOURCE]: `${gpus}` }),
  };
  const model = topics.models ? random.pick(['large', 'large', 'small']) : 'large';
  const devices = times(gpus, (i) => ({
    name: `gpu-${i}`,
    attributes: { model: { string: model }, 'example.com/numa': { int: i >> 1 } },
  }));
  const nic = {
    name: 'nic-0',
    allowMultipleAllocations: true,
    capacity: { bandwidth: { value: random.pick(['50G', '100G']) } },
  };
  const resident = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `resident-${name}`, namespace: NAMESPACE },
    spec: {
      nodeName: name,
      containers: [{ name: 'main', image: 'resident:1', resources: { requests: { cpu: `${random.int(1, 4)}` } } }],
    },
    status: { phase: 'Running' },
  };
  return [
    { apiVersion: 'v1', kind: 'Node', metadata: { name, labels }, status: { capacity: allocatable, allocatable } },
    ...(topics.plugin || gpus === 0 ? [] : [slice(GPU, name, { nodeName: name }, devices)]),
    ...(topics.nics ? [slice(NIC, name, { nodeName: name }, [nic])] : []),
    ...(random.chance(0.3) ? [resident] : []),
  ];
}

function rulesFor(random: Random, name: string, others: string[]): ValueMap {
  const term = (app: string, topologyKey: string): ValueMap => ({
    topologyKey,
    labelSelector: { matchLabels: { app } },
  });
  const required = (one: ValueMap): ValueMap => ({ requiredDuringSchedulingIgnoredDuringExecution: [one] });
  const spread = { maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule', ...term(name, random.pick([ZONE, HOSTNAME])) };
  return random.pick<ValueMap>([
    { nodeSelector: { [POOL]: 'a' } },
    { affinity: { podAntiAffinity: required(term(name, HOSTNAME)) } },
    { affinity: { podAntiAffinity: required(term(random.pick(others), random.pick([HOSTNAME, HOSTNAME, ZONE]))) } },
    { affinity: { podAffinity: required(term(random.pick([name, ...others]), ZONE)) } },
    { topologySpreadConstraints: [spread] },
  ]);
}

function claimsFor(
  random: Random,
  topics: Topics,
  name: string,
  size: number,
): { entries: ValueMap[]; objects: ValueMap[] } {
  const claims: [string, ValueMap, boolean][] = [];
  if (size > 0 && !topics.plugin) {
    const expression = `device.attributes["${GPU}"].model == "large"`;
    const exactly = {
      deviceClassName: GPU,
      count: size,
      ...(topics.models && random.chance(0.35) && { selectors: [{ cel: { expression } }] }),
    };
    const firstAvailable = [size, 1].map((count, i) => ({ name: `choice-${i}`, deviceClassName: GPU, count }));
    const request = size > 1 && random.chance(0.1) ? { firstAvailable } : { exactly };
    const constraints = size === 2 && random.chance(0.3) && { constraints: [{ matchAttribute: 'example.com/numa' }] };
    claims.push(['gpu', { requests: [{ name: 'gpu', ...request }], ...constraints }, random.chance(0.12)]);
  }
  if (topics.nics && random.chance(0.7)) {
    const capacity = { requests: { bandwidth: random.pick(['10G', '25G', '25G', '40G']) } };
    claims.push(['nic', { requests: [{ name: 'nic', exactly: { deviceClassName: NIC, capacity } }] }, false]);
  }
  if (topics.fabric && random.chance(0.5))
    claims.push(['link', { requests: [{ name: 'link', exactly: { deviceClassName: FABRIC } }] }, random.chance(0.4)]);
  return {
    entries: claims.map(([entry, , isShared]) => ({
      name: entry,
      [isShared ? 'resourceClaimName' : 'resourceClaimTemplateName']: `${name}-${entry}`,
    })),
    objects: claims.map(([entry, devices, isShared]) =>
      isShared
        ? inNamespace(DRA, 'ResourceClaim', `${name}-${entry}`, { devices })
        : templateOf(`${name}-${entry}`, devices),
    ),
  };
}

function gangObjects(random: Random, name: string, pods: number): ValueMap[] {
  const group = {
    schedulingPolicy: { gang: { minCount: random.chance(0.8) ? pods : random.int(1, pods) } },
    ...(random.chance(0.35) && { schedulingConstraints: { topology: [{ key: ZONE }] } }),
  };
  const podGroupTemplateRef = { workload: { workloadName: name, podGroupTemplateName: 'workers' } };
  return [
    inNamespace(SCHEDULING, 'Workload', name, { podGroupTemplates: [{ name: 'workers', ...group }] }),
    inNamespace(SCHEDULING, 'PodGroup', name, { podGroupTemplateRef, ...group }),
  ];
}

function partFor(random: Random, topics: Topics, name: string, others: string[], share: number): Part {
  const size = random.pick([0, 1, 1, 1, 1, 2, 2, 2, 3, 4, 4]);
  const pods = Math.min(8, size === 0 ? random.int(1, 4) : Math.max(1, Math.round(share / size)));
  const isGang = topics.gangs && pods > 1 && random.chance(0.6);
  const claims = claimsFor(random, topics, name, size);
  const requests = (topics.compute || size === 0) && {
    requests: { cpu: `${random.pick([1, 2, 2, 4, 6])}`, memory: `${random.pick([1, 4, 8])}Gi` },
  };
  const resources = { ...requests, ...(topics.plugin && size > 0 && { limits: { [GPU_RESOURCE]: `${size}` } }) };
  const spec = {
    containers: [{ name: 'main', image: `${name}:1`, resources }],
    ...(claims.entries.length > 0 && { resourceClaims: claims.entries }),
    ...(isGang && { schedulingGroup: { podGroupName: name } }),
    ...(topics.rules && random.chance(0.45) && rulesFor(random, name, others)),
  };
  const template = { metadata: { labels: { app: name } }, spec };
  const controlled = { replicas: pods, selector: { matchLabels: { app: name } }, template };
  const workload = random.weighted<ValueMap>([
    [isGang ? 1 : 6, inNamespace('apps/v1', 'Deployment', name, controlled)],
    [
      1,
      inNamespace('apps/v1', 'StatefulSet', name, {
        ...controlled,
        serviceName: name,
        ...(isGang && { podManagementPolicy: 'Parallel' }),
      }),
    ],
    [
      3,
      inNamespace('batch/v1', 'Job', name, {
        parallelism: pods,
        template: { ...template, spec: { ...spec, restartPolicy: 'Never' } },
      }),
    ],
  ]);
  return { workload, pods, companions: [...claims.objects, ...(isGang ? gangObjects(random, name, pods) : [])] };
}

function configurationFor(random: Random): ValueMap {
  const shape = [{ utilization: 0, score: 0 }, { utilization: 60, score: 9 }, { utilization: 100, score: 10 }]; // prettier-ignore
  const strategy = random.pick<ValueMap>([
    { type: 'MostAllocated' },
    { type: 'RequestedToCapacityRatio', requestedToCapacityRatio: { shape } },
  ]);
  const resources = [{ name: 'cpu', weight: 1 }, { name: GPU_RESOURCE, weight: 3 }]; // prettier-ignore
  const pluginConfig = [
    { name: 'NodeResourcesFit', args: { scoringStrategy: { ...strategy, ...(random.chance(0.6) && { resources }) } } },
    ...(random.chance(0.4) ? [{ name: 'PodTopologySpread', args: { defaultingType: 'List' } }] : []),
  ];
  const plugins = random.chance(0.4) && { plugins: { score: { enabled: [{ name: 'NodeResourcesFit', weight: 10 }] } } };
  return {
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    profiles: [{ pluginConfig, ...plugins }],
  };
}

/** Two to seven unlike nodes, and two to five workloads that want from half of their GPUs to a little more than all. */
export function scenarioFor(seed: number, index: number): Scenario {
  const random = new Random('plans', seed, index);
  const chances = { plugin: 0.35, models: 0.3, nics: 0.25, fabric: 0.15, compute: 0.5, gangs: 0.3, rules: 0.35 };
  const topics = Object.fromEntries(
    Object.entries(chances).map(([topic, chance]) => [topic, random.chance(chance)]),
  ) as unknown as Topics;
  const sizes = [4, ...times(random.int(1, 6), () => random.pick([0, 2, 2, 4, 4, 4, 6, 8]))];
  const classes = [...(topics.plugin ? [] : [GPU]), ...(topics.nics ? [NIC] : []), ...(topics.fabric ? [FABRIC] : [])];
  const links = times(random.int(3, 8), (i) => ({ name: `link-${i}` }));
  const inventory = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } },
    ...classes.map((name) => ({
      apiVersion: DRA,
      kind: 'DeviceClass',
      metadata: { name },
      spec: { selectors: [{ cel: { expression: `device.driver == "${name}"` } }] },
    })),
    ...random.shuffle(sizes).flatMap((gpus, i) => machine(random, topics, `node-${i}`, gpus)),
    ...(topics.fabric ? [slice(FABRIC, 'everywhere', { allNodes: true }, links)] : []),
  ];
  const names = ['chat', 'embed', 'rank', 'train', 'tune'].slice(0, random.pick([2, 3, 3, 3, 4, 4, 5]));
  const wanted = sizes.reduce((a, b) => a + b) * (0.5 + 0.55 * random.next());
  const parts = names.map((name) =>
    partFor(
      random,
      topics,
      name,
      names.filter((other) => other !== name),
      (wanted / names.length) * (0.6 + 0.8 * random.next()),
    ),
  );
  const hasGang = JSON.stringify(parts).includes('PodGroup');
  return {
    featureGates: hasGang ? GANG_GATES : {},
    inventory,
    parts,
    ...(random.chance(0.12) && { configuration: configurationFor(random) }),
  };
}
