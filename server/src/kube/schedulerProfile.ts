import type { Field } from './field';
import { HOSTNAME } from './selectors';

export const SCHEDULER_CONFIG_GROUP = 'kubescheduler.config.k8s.io';

const DEFAULT_WEIGHTS = {
  TaintToleration: 3,
  NodeAffinity: 2,
  PodTopologySpread: 2,
  InterPodAffinity: 2,
  DynamicResources: 2,
  NodeResourcesFit: 1,
  NodeResourcesBalancedAllocation: 1,
  ImageLocality: 1,
};

export type ScorePlugin = keyof typeof DEFAULT_WEIGHTS;

const STRATEGIES = ['LeastAllocated', 'MostAllocated', 'RequestedToCapacityRatio'] as const;

export interface ScoringStrategy {
  readonly type: (typeof STRATEGIES)[number];
  readonly resources: readonly { readonly name: string; readonly weight: number }[];
  /** For `RequestedToCapacityRatio`: scores from 0 to 10, by rising percentage in use. */
  readonly shape: readonly { readonly utilization: number; readonly score: number }[];
}

/** How the default scheduler ranks the nodes that pass its filters. */
export interface SchedulerProfile {
  /** 0 for a plugin that is off. */
  readonly weights: Readonly<Record<ScorePlugin, number>>;
  readonly strategy: ScoringStrategy;
  /** For the pods of a ReplicaSet or a StatefulSet that have no constraints of their own. */
  readonly defaultSpread: readonly { readonly topologyKey: string; readonly maxSkew: number }[];
  /** Those are the built-in ones, under which a node without the label still competes. */
  readonly hasSystemSpread: boolean;
  /** The keys of default constraints that filter nodes. They are not applied. */
  readonly requiredSpread: readonly string[];
}

export const DEFAULT_PROFILE: SchedulerProfile = {
  weights: DEFAULT_WEIGHTS,
  strategy: { type: 'LeastAllocated', resources: ['cpu', 'memory'].map((name) => ({ name, weight: 1 })), shape: [] },
  defaultSpread: [
    { topologyKey: HOSTNAME, maxSkew: 3 },
    { topologyKey: 'topology.kubernetes.io/zone', maxSkew: 5 },
  ],
  hasSystemSpread: true,
  requiredSpread: [],
};

/** What `score` says of a plugin wins over what `multiPoint` does. */
function weightOf(plugin: ScorePlugin, plugins: Field): number {
  for (const point of [plugins.get('score'), plugins.get('multiPoint')]) {
    const enabled = point.select('enabled', '*').find((item) => item.get('name').string === plugin);
    if (enabled) return enabled.get('weight').number || 1;
    if (point.select('disabled', '*', 'name').some(({ string }) => string === plugin || string === '*')) return 0;
  }
  return DEFAULT_WEIGHTS[plugin];
}

function strategyIn(field: Field): ScoringStrategy {
  const resources = field
    .select('resources', '*')
    .map((item) => ({ name: item.get('name').string ?? '', weight: item.get('weight').number || 1 }));
  return {
    type: STRATEGIES.find((type) => type === field.get('type').string) ?? 'LeastAllocated',
    resources: resources.length > 0 ? resources : DEFAULT_PROFILE.strategy.resources,
    shape: field
      .select('requestedToCapacityRatio', 'shape', '*')
      .map((point) => ({ utilization: point.get('utilization').number ?? 0, score: point.get('score').number ?? 0 })),
  };
}

/** From a KubeSchedulerConfiguration. `undefined` if all its profiles are those of other schedulers. */
export function readSchedulerProfile(root: Field): SchedulerProfile | undefined {
  const profile = root
    .select('profiles', '*')
    .find((one) => (one.get('schedulerName').string ?? 'default-scheduler') === 'default-scheduler');
  if (!profile) return undefined;
  const argsOf = (plugin: ScorePlugin): Field =>
    (profile.select('pluginConfig', '*').find((item) => item.get('name').string === plugin) ?? profile).get('args');
  const spread = argsOf('PodTopologySpread');
  const hasSystemSpread = spread.get('defaultingType').string !== 'List';
  const listed = (when: string): SchedulerProfile['defaultSpread'] =>
    spread
      .select('defaultConstraints', '*')
      .filter((item) => item.get('whenUnsatisfiable').string === when)
      .map((item) => ({ topologyKey: item.get('topologyKey').string ?? '', maxSkew: item.get('maxSkew').number ?? 1 }));
  const weights = { ...DEFAULT_WEIGHTS };
  for (const plugin of Object.keys(weights) as ScorePlugin[])
    weights[plugin] = weightOf(plugin, profile.get('plugins'));
  return {
    weights,
    strategy: strategyIn(argsOf('NodeResourcesFit').get('scoringStrategy')),
    defaultSpread: hasSystemSpread ? DEFAULT_PROFILE.defaultSpread : listed('ScheduleAnyway'),
    hasSystemSpread,
    requiredSpread: listed('DoNotSchedule').map(({ topologyKey }) => topologyKey),
  };
}
