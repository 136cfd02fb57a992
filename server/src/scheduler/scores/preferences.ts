import { MAX_OPTIONS } from '../../allocator/claim';
import { sum } from '../../base/collections';
import { selects } from '../../kube/selectors';
import { isTolerated, type Taint } from '../../kube/taints';
import type { Candidacy } from '../filters/filter';
import type { PodSet } from '../workload';
import { type Feasible, FULL, largest, type OwnScore, type RelativeScore } from './score';

// Each gives `undefined` where it would score all nodes the same.

const MEBI = 1024 * 1024;

function relative(amountOf: (one: Feasible) => number, isBad = false): RelativeScore {
  return {
    amountOf,
    among(feasible) {
      const amounts = feasible.map(amountOf);
      const most = largest(amounts);
      const shares = amounts.map((amount) => (most === 0 ? 0 : Math.floor((FULL * amount) / most)));
      return isBad ? shares.map((share) => FULL - share) : shares;
    },
  };
}

export function fewTaints({ pod, snapshot }: Candidacy): RelativeScore | undefined {
  const isMinded = (taint: Taint): boolean =>
    taint.effect === 'PreferNoSchedule' && !isTolerated(taint, pod.tolerations);
  if (!snapshot.cluster.nodes.some(({ object }) => object?.taints.some(isMinded))) return undefined;
  return relative(({ node }) => node.object?.taints.filter(isMinded).length ?? 0, true);
}

export function preferredNodes({ pod }: Candidacy): RelativeScore | undefined {
  if (pod.preferredNodes.length === 0) return undefined;
  return relative(({ node }) =>
    sum(pod.preferredNodes, ({ weight, selector }) => (selects(selector, node) ? weight : 0)),
  );
}

export function earlyAlternatives({ claims }: PodSet): RelativeScore | undefined {
  if (!claims.some(({ claim }) => claim.requests.some(({ options }) => options.length > 1))) return undefined;
  return relative(({ picks }) =>
    sum(
      new Set(picks.flatMap(({ choice, candidate }) => (candidate.unit.behaviour.scoresAlternatives ? [choice] : []))),
      ({ request, option }) => (option.name === request.name ? 0 : MAX_OPTIONS - request.options.indexOf(option)),
    ),
  );
}

/** An image counts for less the fewer nodes have it. */
export function imageLocality({ pod, snapshot }: Candidacy): OwnScore | undefined {
  const { nodes } = snapshot.cluster;
  const images = pod.images.map((image) => {
    const name = image.lastIndexOf(':') > image.lastIndexOf('/') ? image : `${image}:latest`;
    return { name, share: sum(nodes, ({ object }) => Number(object?.images.has(name) ?? false)) / nodes.length };
  });
  if (images.every(({ share }) => share === 0)) return undefined;
  const [least, most] = [23 * MEBI, 1000 * MEBI * images.length];
  return (node) => {
    const size = sum(images, ({ name, share }) => Math.floor((node.object?.images.get(name) ?? 0) * share));
    return Math.floor((FULL * (Math.min(Math.max(size, least), most) - least)) / (most - least));
  };
}
