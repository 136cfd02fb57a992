import { isExtendedResource } from '../../kube/pod/resources';
import type { ScoringStrategy } from '../../kube/schedulerProfile';
import type { NodeInfo } from '../cluster';
import { byKind, type Candidacy } from '../filters/filter';
import { type Assumed, totalOn } from '../tally';
import { FULL, type OwnScore } from './score';

export const SCORED_RESOURCES = ['cpu', 'memory'];

/** A shape's scores go up to 10. */
const SHAPE_SCALE = 10;

interface Load {
  /** What the pod adds. */
  readonly asked: number;
  totalOn(node: NodeInfo): number;
  takenOn(node: NodeInfo, assumed: Assumed): number;
}

/** Under `scoredRequests`, a container that asks for no CPU or memory counts as asking for a little. */
function loadOf(candidacy: Candidacy, name: string, from: 'requests' | 'scoredRequests'): Load {
  const amounts = SCORED_RESOURCES.includes(name) ? from : 'requests';
  const { pod: own } = candidacy;
  const perKind = byKind(candidacy, (pod) => pod[amounts].get(name) ?? 0);
  return {
    asked: ((amounts === 'scoredRequests' && own.scoredWhilePlaced) || own[amounts]).get(name) ?? 0,
    totalOn: ({ object }) => object?.allocatable.get(name) ?? 0,
    takenOn: (node, assumed) => (node.occupancy[amounts].get(name) ?? 0) + totalOn(assumed.on(node), perKind),
  };
}

/** Straight lines between the points, and level beyond the first and the last. */
function onShape(shape: ScoringStrategy['shape'], percent: number): number {
  const next = shape.findIndex(({ utilization }) => percent <= utilization);
  const [from, to] = [shape[next - 1], shape.at(next)];
  if (!from || !to) return (to?.score ?? 0) * SHAPE_SCALE;
  const rise = SHAPE_SCALE * (to.score - from.score) * (percent - from.utilization);
  return SHAPE_SCALE * from.score + Math.trunc(rise / (to.utilization - from.utilization));
}

export function allocationScore(candidacy: Candidacy, { type, resources, shape }: ScoringStrategy): OwnScore {
  const loads = resources
    .map(({ name, weight }) => ({ name, weight, ...loadOf(candidacy, name, 'scoredRequests') }))
    .filter(({ name, asked }) => asked > 0 || !(isExtendedResource(name) || name.startsWith('hugepages-')));
  const isShaped = type === 'RequestedToCapacityRatio';
  return (node, assumed) => {
    let [scores, weights] = [0, 0];
    for (const load of loads) {
      const total = load.totalOn(node);
      if (total === 0) continue;
      const used = Math.min(total, load.takenOn(node, assumed) + load.asked);
      const percent = Math.floor((FULL * (type === 'LeastAllocated' ? total - used : used)) / total);
      const score = isShaped ? onShape(shape, percent) : percent;
      if (isShaped && score === 0) continue;
      scores += score * load.weight;
      weights += load.weight;
    }
    return (isShaped ? Math.round : Math.floor)(scores / (weights || 1));
  };
}

/** A node scores above half if the pod brings its use of CPU and of memory closer together. */
export function balancedAllocation(candidacy: Candidacy): OwnScore | undefined {
  const [cpu, memory] = [loadOf(candidacy, 'cpu', 'requests'), loadOf(candidacy, 'memory', 'requests')];
  if (cpu.asked === 0 && memory.asked === 0) return undefined;
  const { scoresChangeOfBalance } = candidacy.snapshot.cluster.inventory.release.behaviour;
  return (node, assumed) => {
    const [cores, bytes] = [cpu.totalOn(node), memory.totalOn(node)];
    if (cores === 0 || bytes === 0) return scoresChangeOfBalance ? FULL / 2 + FULL / 4 : FULL;
    const [coresTaken, bytesTaken] = [cpu.takenOn(node, assumed), memory.takenOn(node, assumed)];
    const balance = (pods: number): number => {
      const a = Math.min(1, (coresTaken + pods * cpu.asked) / cores);
      const b = Math.min(1, (bytesTaken + pods * memory.asked) / bytes);
      return Math.floor((1 - Math.abs((a - b) / 2)) * FULL);
    };
    if (!scoresChangeOfBalance) return balance(1);
    return FULL / 2 + Math.trunc((FULL / 2 + balance(1) - balance(0)) / 2);
  };
}
