import { type FitAnalysis, isRefusedByDriver } from '../analysis/analyse';
import type { Fit, NodePicture } from '../analysis/fit/answer';
import type { NodeObstacle } from '../analysis/fit/explain/nodeAnswer';
import { compareCauses } from '../analysis/fit/explain/nodeObstacles';
import { isOfOverlay, uncheckedOf } from '../analysis/unchecked';
import { Unknown } from '../analysis/unknown';
import { cached, compare, groupBy, itemAt, sum } from '../base/collections';
import { counted, figure } from '../base/words';
import { isExtendedResource } from '../kube/pod/resources';
import { causeText, obstacleLines, resourceBars } from './nodeCard';
import { type Bar, type Shelf, shelvesOf, tellingNames } from './shelves';
import { type Line, prose } from './story';

// The nodes as the report view draws them. It is plain data, sent to the client.

export type NodeState = 'used' | 'fits' | 'blocked' | 'unknown' | 'error';

/** The nodes that get pods, those that could, or those that are out for one cause. */
export interface NodeGroup {
  readonly state: NodeState;
  readonly title: Line;
  /** They are out, but that is no trouble: the object fits elsewhere, or they were never meant for it. */
  readonly isMuted: boolean;
  /** Closest first. */
  readonly nodes: readonly { readonly name: string; readonly domains: readonly string[] }[];
}

/** Nodes that differ in names only. The first is drawn. */
export interface NodeCard {
  readonly names: readonly string[];
  readonly count: number;
  readonly state: NodeState;
  readonly isMuted: boolean;
  readonly domains: readonly string[];
  /** What it gets and has room for. */
  readonly outcome: string;
  /** All that keeps a pod off it, or the next pod if it gets some. */
  readonly obstacles: readonly Line[];
  readonly resources: readonly Bar[];
  readonly shelves: readonly Shelf[];
}

/** The domains of one label by which the pods must gather or spread. Those that get pods come first. */
export interface DomainTable {
  readonly key: string;
  readonly rows: readonly { readonly value: string; readonly nodes: number; readonly pods: number }[];
  readonly unlisted: number;
}

export interface Drawing {
  /** Every node is in one. */
  readonly groups: readonly NodeGroup[];
  /** Where the pods differ, the kind that the causes are about. */
  readonly about?: string;
  readonly domains: readonly DomainTable[];
  /** The node that was asked for. */
  readonly focused?: NodeCard;
  /** The closest nodes of each group. */
  readonly cards: readonly NodeCard[];
  /** How many nodes are like none of those. */
  readonly undrawn: number;
}

const MOST_CARDS = 10;
/** Of the chosen nodes, or in a misfit of the group that comes closest. Each of the others has one. */
const MOST_LEADING_CARDS = 3;
const MOST_NAMES = 4;
const MOST_DOMAINS = 8;
const SELECTING = ['node-name', 'node-selector', 'node-affinity'];
const STATE_ORDER: readonly NodeState[] = ['used', 'error', 'fits', 'unknown', 'blocked'];

interface Standing {
  readonly node: NodePicture;
  readonly state: NodeState;
  readonly obstacles: readonly NodeObstacle[];
}

/** The pod does not select the node, or the node was not built with the devices. */
function isUnsuited({ requirement, lack }: NodeObstacle): boolean {
  if (requirement.kind === 'resource' && !isExtendedResource(requirement.resource)) return false;
  return lack === 'none' || lack === 'too-few' || SELECTING.includes(requirement.kind);
}

function standingOf(node: NodePicture): Standing {
  const { pods, verdict } = node;
  if (pods === 0 && (verdict === 'error' || verdict === 'unknown')) return { node, state: verdict, obstacles: [] };
  const obstacles = node.obstacles().filter(({ requirement }) => requirement.kind !== 'one-per-node');
  const state = pods > 0 ? 'used' : obstacles.length > 0 ? 'blocked' : verdict === 'fits' ? 'fits' : 'unknown';
  return { node, state, obstacles };
}

function closestFirst(a: Standing, b: Standing): number {
  const [first, second] = [a.obstacles[0], b.obstacles[0]];
  const shareOf = ({ obstacles }: Standing): number => sum(obstacles, ({ share }) => share);
  return (
    STATE_ORDER.indexOf(a.state) - STATE_ORDER.indexOf(b.state) ||
    b.node.pods - a.node.pods ||
    (first && second ? compareCauses(first, second) : 0) ||
    a.obstacles.length - b.obstacles.length ||
    shareOf(b) - shareOf(a)
  );
}

function domainsOf({ domains }: NodePicture): string[] {
  return domains.flatMap(({ value }) => value ?? []);
}

function domainTables(nodes: readonly NodePicture[]): DomainTable[] {
  return (nodes[0]?.domains ?? []).flatMap(({ key }, i) => {
    const rows = [...groupBy(nodes, ({ domains }) => domains[i]?.value)]
      .flatMap(([value, own]) =>
        value === undefined ? [] : { value, nodes: own.length, pods: sum(own, ({ pods }) => pods) },
      )
      .sort((a, b) => b.pods - a.pods || compare(a.value, b.value));
    const listed = rows.slice(0, MOST_DOMAINS);
    return rows.length > 0 ? { key, rows: listed, unlisted: rows.length - listed.length } : [];
  });
}

/** Words the nodes for one analysis. */
class Labels {
  private readonly isWhole: boolean;
  private readonly telling: readonly string[];

  constructor(
    private readonly analysis: FitAnalysis,
    private readonly fit: Fit,
  ) {
    this.isWhole = uncheckedOf(analysis).every(isOfOverlay);
    this.telling = tellingNames(analysis.subject, fit);
  }

  titleOf(members: readonly Standing[]): Line {
    const { state, obstacles } = itemAt(members, 0);
    const placed = sum(members, ({ node }) => node.pods);
    const { role, wanted } = this.analysis.subject;
    switch (state) {
      case 'used':
        if (placed < wanted) return [`room for ${figure(placed)} of ${counted(wanted, 'pod')}`];
        return [`chosen for ${role === 'claim' ? 'the claim' : wanted > 1 ? this.many(placed) : 'the pod'}`];
      case 'fits':
        return [this.isWhole ? `could take ${role === 'claim' ? 'it' : 'a pod'} too` : 'could give the devices too'];
      case 'blocked':
        return prose(causeText(itemAt(obstacles, 0)));
      default:
        if (state !== 'error') return ['not decided'];
        return [
          isRefusedByDriver(this.analysis) ? 'the driver would refuse the claim' : 'a selector fails with an error',
        ];
    }
  }

  cardOf(alike: readonly Standing[], isMuted: boolean): NodeCard {
    const { node, state, obstacles } = itemAt(alike, 0);
    return {
      names: alike.slice(0, MOST_NAMES).map((one) => one.node.name),
      count: alike.length,
      state,
      isMuted,
      domains: domainsOf(node),
      outcome: this.outcomeOf(itemAt(alike, 0), alike.length > 1 ? ' each' : ''),
      obstacles: obstacleLines(node, obstacles),
      resources: resourceBars(node, obstacles),
      shelves: shelvesOf(node, this.analysis.subject, this.telling),
    };
  }

  private many(count: number): string {
    return this.analysis.subject.role === 'claim' ? counted(count, 'copy', 'copies') : counted(count, 'pod');
  }

  private outcomeOf(standing: Standing, each: string): string {
    const { state, node } = standing;
    if (state === 'error') return isRefusedByDriver(this.analysis) ? 'refused' : 'error';
    if (state === 'unknown') return 'not decided';
    const gets = node.pods > 0 ? `${this.many(node.pods)}${each}` : '';
    return [gets, state === 'blocked' ? '' : this.roomOf(standing, gets ? '' : each)].filter(Boolean).join(' · ');
  }

  /** `copies` is a total, so the pods that are placed come off it. Pods of several kinds are not counted on. */
  private roomOf({ node: { pods, copies }, obstacles }: Standing, each: string): string {
    const { fit } = this;
    const room = this.isWhole ? 'room' : 'devices';
    if (fit.isMixed || fit.verdict !== 'fits' || this.analysis.subject.object.kind === 'DaemonSet') return '';
    if (copies === null) return `${room} for any number`;
    const { isLowerBound } = fit.copies();
    if (copies <= pods) return pods > 0 && !isLowerBound && obstacles.length === 0 ? 'no room for more' : '';
    const spare = pods > 0 ? `${figure(copies - pods)} more` : this.many(copies);
    return `${room} for ${isLowerBound ? 'at least ' : ''}${spare}${each}`;
  }
}

function lookOf({ node, obstacles }: Standing): string {
  const amounts = node
    .resources()
    .map(({ resource, allocatable, held }) => (resource === 'pods' ? 0 : [allocatable, held]));
  return JSON.stringify([node.look, domainsOf(node), amounts, obstacles.map(causeText)]);
}

function causeOf({ state, obstacles }: Standing): string {
  return state === 'blocked' ? causeText(itemAt(obstacles, 0)) : state;
}

interface Arrangement {
  readonly standings: readonly Standing[];
  readonly groups: readonly (readonly Standing[])[];
  /** The nodes of each card. */
  readonly drawn: readonly (readonly Standing[])[];
}

/** The report is asked for at every move of the cursor, and sorting thousands of nodes takes a while. */
const arrangements = new WeakMap<Fit, Arrangement>();

function arrange(fit: Fit): Arrangement {
  const standings = fit.picture().map(standingOf).sort(closestFirst);
  const groups = [...groupBy(standings, causeOf).values()];
  const leading =
    fit.verdict === 'fits'
      ? 0
      : Math.max(
          0,
          groups.findIndex(([first]) => first?.state === 'blocked'),
        );
  const drawn = groups
    .slice(0, MOST_CARDS)
    .flatMap((members, i) => [...groupBy(members, lookOf).values()].slice(0, i === leading ? MOST_LEADING_CARDS : 1))
    .slice(0, MOST_CARDS);
  return { standings, groups, drawn };
}

/** The size does not grow with the cluster, but for one entry a node. `focus` names a node to draw. */
export function drawingOf(analysis: FitAnalysis, focus: string | undefined): Drawing | undefined {
  const { answer: fit } = analysis;
  if (fit instanceof Unknown || fit.picture().length === 0) return undefined;
  const labels = new Labels(analysis, fit);
  const { standings, groups, drawn } = cached(arrangements, fit, () => arrange(fit));
  const nearest = standings[0] && causeOf(standings[0]);
  const isMuted = (one: Standing): boolean =>
    one.state === 'blocked' &&
    (fit.verdict === 'fits' || (causeOf(one) !== nearest && isUnsuited(itemAt(one.obstacles, 0))));
  const focused = standings.find(({ node }) => node.name === focus);
  const isAnyBlocked = standings.some(({ obstacles }) => obstacles.length > 0);
  return {
    groups: groups.map((members) => ({
      state: itemAt(members, 0).state,
      title: labels.titleOf(members),
      isMuted: isMuted(itemAt(members, 0)),
      nodes: members.map(({ node }) => ({ name: node.name, domains: domainsOf(node) })),
    })),
    about: fit.isMixed && isAnyBlocked ? fit.explain().pod?.name : undefined,
    domains: domainTables(fit.picture()),
    focused: focused && labels.cardOf([focused], isMuted(focused)),
    cards: drawn.map((alike) => labels.cardOf(alike, isMuted(itemAt(alike, 0)))),
    undrawn: standings.length - sum(drawn, ({ length }) => length),
  };
}
