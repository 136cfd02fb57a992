import { nearest } from '../../base/nearest';
import type { NodeInfo } from '../../scheduler/cluster';
import type { NewNode } from '../../scheduler/newNodes';
import { snapshotOf } from '../../scheduler/snapshot';
import type { Scope } from '../../workspace/scope';
import { sampleInventory } from '../inventory/inventories';
import { type InventoryInUse, SAMPLE_PREFIX } from '../inventory/ownInventory';
import type { Doubt } from '../unknown';
import { dialOf, type Member, scaledTo } from './members';

/** Changes to try, as the user names them. */
export interface WhatIf {
  readonly drain?: readonly string[];
  /** `like` is a node of the inventory, or `sample:NAME` for the first node of a sample. */
  readonly addNodes?: readonly { readonly like: string; readonly count: number }[];
  /** `workload` is `KIND/NAME` or `KIND/NAMESPACE/NAME`. */
  readonly scale?: readonly { readonly workload: string; readonly count: number }[];
}

/** Kubernetes supports no larger cluster. */
export const MOST_NEW_NODES = 5000;

export type WhatIfMistake =
  | { readonly kind: 'no-node' | 'no-workload'; readonly name: string; readonly meant?: string }
  | { readonly kind: 'ambiguous'; readonly name: string; readonly choices: readonly string[] }
  | { readonly kind: 'not-scalable'; readonly name: string }
  | { readonly kind: 'too-many-nodes' }
  | { readonly kind: 'sample'; readonly doubt: Doubt };

/** A what-if that names nothing in the plan. */
export class BadWhatIf extends Error {
  constructor(readonly mistake: WhatIfMistake) {
    super(mistake.kind);
  }
}

export interface Addition extends Omit<NewNode, 'name'> {
  /** As the user names it. */
  readonly model: string;
  readonly count: number;
}

const SHORT_KINDS: Readonly<Record<string, string>> = {
  deploy: 'deployment',
  sts: 'statefulset',
  rs: 'replicaset',
  rc: 'replicationcontroller',
  cj: 'cronjob',
  lws: 'leaderworkerset',
};

/** What `--scale` calls it. The namespace is there only where it is needed. */
export function handleOf(member: Member, all: readonly Member[]): string {
  const { kind, name, namespace } = member;
  const isShared = all.some((other) => other.kind === kind && other.name === name && other.namespace !== namespace);
  return isShared ? `${kind}/${namespace ?? 'default'}/${name}` : `${kind}/${name}`;
}

function memberNamed(handle: string, members: readonly Member[]): Member {
  const [written = '', ...rest] = handle.split('/');
  const kind = written.toLowerCase().split('.')[0] ?? '';
  const spellings = [kind, kind.replace(/s$/, ''), Object.hasOwn(SHORT_KINDS, kind) && SHORT_KINDS[kind]];
  const [found, ...others] = members.filter(
    (member) =>
      spellings.includes(member.kind.toLowerCase()) &&
      [member.name, `${member.namespace ?? 'default'}/${member.name}`].includes(rest.join('/')),
  );
  const handles = (some: readonly Member[]): string[] => some.map((member) => handleOf(member, members));
  if (!found) {
    const meant =
      nearest(handle, handles(members)) ?? handles(members.filter(({ name }) => name === handle.split('/').at(-1)))[0];
    throw new BadWhatIf({ kind: 'no-workload', name: handle, meant });
  }
  if (others.length > 0) throw new BadWhatIf({ kind: 'ambiguous', name: handle, choices: handles([found, ...others]) });
  return found;
}

export function scaledMembers(members: readonly Member[], { scale = [] }: WhatIf): readonly Member[] {
  const counts = new Map(
    scale.map(({ workload, count }) => {
      const member = memberNamed(workload, members);
      if (member.pods.length > 0 && !dialOf(member)) throw new BadWhatIf({ kind: 'not-scalable', name: workload });
      return [member, count];
    }),
  );
  return members.map((member) => {
    const count = counts.get(member);
    return count === undefined ? member : scaledTo(member, count);
  });
}

function nodeNamed(name: string, { inventory }: InventoryInUse): NodeInfo {
  const { nodes } = snapshotOf(inventory).cluster;
  const bare = name.replace(/^nodes?\//, '');
  const found = nodes.find((node) => node.name === bare);
  if (found) return found;
  const names = nodes.map((node) => node.name);
  throw new BadWhatIf({ kind: 'no-node', name, meant: nearest(bare, names) });
}

export function drainedNodes({ drain = [] }: WhatIf, inUse: InventoryInUse): Set<string> {
  return new Set(drain.map((name) => nodeNamed(name, inUse).name));
}

export function additionsOf({ addNodes = [] }: WhatIf, inUse: InventoryInUse, scope: Scope): Addition[] {
  if (addNodes.reduce((total, { count }) => total + count, 0) > MOST_NEW_NODES)
    throw new BadWhatIf({ kind: 'too-many-nodes' });
  return addNodes.map(({ like: model, count }) => {
    if (!model.startsWith(SAMPLE_PREFIX)) return { model, like: nodeNamed(model, inUse), count };
    const [name = '', node] = model.slice(SAMPLE_PREFIX.length).split('/');
    const sample = sampleInventory(scope, name);
    if (sample.problem) throw new BadWhatIf({ kind: 'sample', doubt: sample.problem });
    const like = nodeNamed(node ?? snapshotOf(sample.inventory).cluster.nodes[0]?.name ?? '', sample);
    return { model, like, from: sample.inventory, count };
  });
}
