import type { Unchecked } from '../analysis/unchecked';
import { code, firstFew } from '../base/words';
import type { ForeignPlacement } from '../kube/owners/placement';

function placementText({ what, key, value }: ForeignPlacement): string {
  const named = value ? ` ${code(value)}` : '';
  switch (what) {
    case 'queue':
      return `It waits in ${value ? 'queue' : 'a queue'}${named}, whose quota is not simulated.`;
    case 'scheduler':
      return `Its scheduler${named} is not simulated. The verdict is the default scheduler's.`;
    case 'foreign-gang':
      return `\`${key}\` asks another scheduler for a gang, which is not simulated.`;
    case 'exclusive-topology':
      return `Each group of its pods needs a${named} domain to itself, which is not simulated.`;
    case 'operator':
      return `The operator of ${code(key)} completes these pods, and what it adds is not simulated.`;
    case 'required-topology':
      return `\`${key}\` keeps its pods within one${named} domain, which is not simulated.`;
  }
}

/** The text has `code` in backticks. */
export function uncheckedText(unchecked: Unchecked): string {
  if (!('names' in unchecked)) return placementText(unchecked);
  const names = firstFew(unchecked.names.map((name) => `\`${name}\``));
  switch (unchecked.what) {
    case 'node-resources':
    case 'extended-resource':
      return `The inventory lacks the nodes' allocatable ${names}.`;
    case 'taints':
      return 'Without their Node objects, the taints and cordons of the nodes are not known.';
    case 'node-selection':
      return 'Without Node objects, its choice of nodes is not applied.';
    case 'topology':
      return `Without Node objects, its pods are not kept within one ${names}.`;
    case 'topology-spread':
      return `Without Node objects, its spread by ${names} is not applied.`;
    case 'pod-affinity':
      return `The inventory lacks the Nodes or Pods to apply its pod affinity by ${names}.`;
    case 'resident-pods':
      return 'The inventory has no Pods, so what they take of each node is not counted.';
    case 'other-pods':
      return `The pods of ${names} are not counted, since it is not known how many their operator makes.`;
    case 'default-spread':
      return `The scheduler's default spread by ${names}, which can rule nodes out, is not applied.`;
    case 'scheduling-gate':
      return `Its pods wait until gate ${names} is lifted.`;
    case 'volumes':
      return `Whether ${names || 'its volumes'} can be attached on a node is not simulated.`;
    case 'runtime-class':
      return `Its RuntimeClass ${names} is not in view, and may add overhead or choose nodes.`.replace('  ', ' ');
    case 'quota':
      return `ResourceQuota ${names} is not simulated.`;
    case 'pod-labels':
      return `Its affinity or spread by ${names} reads a label that is templated or differs from pod to pod, and is not applied.`;
    case 'unreadable':
      return `Not applied: ${firstFew(unchecked.names)}.`;
    case 'gang':
      return `Its pods start only with the rest of PodGroup ${names}.`;
    case 'overlay':
      return `The verdict is on the text as written, which ${names} ${unchecked.names.length > 1 ? 'change' : 'changes'}.`;
    case 'name-reference':
      return `As built, it never starts: a prefix or suffix in ${names} renames what it refers to, and not the reference.`;
    case 'training-runtime':
      return 'Its runtime is not in view, so what the runtime adds is not counted.';
  }
}

const SHORT_NAMES: Readonly<Record<Unchecked['what'], string>> = {
  'node-resources': 'node resources',
  'extended-resource': 'node resources',
  taints: 'taints',
  'node-selection': 'node selection',
  topology: 'topology',
  'topology-spread': 'spread',
  'pod-affinity': 'pod affinity',
  'pod-labels': 'pod affinity',
  'resident-pods': 'running pods',
  'other-pods': 'custom resources',
  'default-spread': 'spread',
  'scheduling-gate': 'scheduling gates',
  volumes: 'volumes',
  'runtime-class': 'RuntimeClass',
  quota: 'quota',
  unreadable: 'part of the pod',
  gang: 'gang',
  'training-runtime': 'runtime',
  overlay: 'overlays',
  'name-reference': 'overlays',
  queue: 'queue',
  scheduler: 'scheduler',
  'foreign-gang': 'gang',
  'exclusive-topology': 'topology',
  'required-topology': 'topology',
  operator: "operator's additions",
};

/** These all come from the lack of Node objects, and are told as one. */
const OF_NODES: readonly Unchecked['what'][] = [
  'taints',
  'node-resources',
  'node-selection',
  'topology',
  'topology-spread',
];

function split(all: readonly Unchecked[]): [ofNodes: Unchecked[], rest: Unchecked[]] {
  const ofNodes = all.some(({ what }) => what === 'taints') ? all.filter(({ what }) => OF_NODES.includes(what)) : [];
  return [ofNodes, all.filter((one) => !ofNodes.includes(one))];
}

/** For a headline, such as `nodes and volumes not checked`. */
export function uncheckedLabel(all: readonly Unchecked[]): string {
  const [ofNodes, rest] = split(all);
  const names = new Set([...(ofNodes.length > 0 ? ['nodes'] : []), ...rest.map(({ what }) => SHORT_NAMES[what])]);
  return `${firstFew([...names])} not checked`;
}

export function uncheckedSentences(all: readonly Unchecked[]): string[] {
  const [ofNodes, rest] = split(all);
  const parts = ofNodes.map(({ what }) => (what === 'node-resources' ? 'CPU, memory' : SHORT_NAMES[what]));
  return [
    ...(parts.length > 0 ? [`Not checked, for lack of Node objects: ${parts.sort().join(', ')}.`] : []),
    ...rest.map(uncheckedText),
  ];
}
