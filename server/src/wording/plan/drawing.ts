import { freeOn, type Layout } from '../../analysis/plan/layout';
import type { Meter } from '../../analysis/plan/meters';
import { compare, groupBy, itemAt, sum } from '../../base/collections';
import { counted } from '../../base/words';
import type { NodeInfo } from '../../scheduler/cluster';
import { meterText } from './names';

/** Of a bar, from 0 to 1. A workload is given by its place in the plan. */
export interface Segment {
  readonly workload: number | 'others';
  readonly share: number;
  readonly text: string;
}

export interface Gauge {
  readonly name: string;
  readonly text: string;
  readonly segments: readonly Segment[];
}

export interface PlanNode {
  readonly name: string;
  readonly isNew: boolean;
  /** The workloads with a pod on it, the one that takes most first. */
  readonly workloads: readonly number[];
}

/** Nodes that are filled alike. */
export interface Pattern {
  readonly title: string;
  readonly state: 'used' | 'idle' | 'drained' | 'cordoned';
  /** Absent where the nodes differ. */
  readonly gauge?: Gauge;
  readonly nodes: readonly PlanNode[];
}

export interface NodeDetails {
  readonly name: string;
  readonly state: Pattern['state'];
  readonly isNew: boolean;
  readonly pods: readonly { readonly workload: number; readonly text: string }[];
  readonly gauges: readonly Gauge[];
}

export interface PlanDrawing {
  readonly patterns: readonly Pattern[];
  readonly focused?: NodeDetails;
}

const MOST_PATTERNS = 16;
/** A bar cannot show a finer difference. */
const GRAIN = 40;
const STATES: readonly Pattern['state'][] = ['drained', 'used', 'idle', 'cordoned'];

class Draughtsman {
  private readonly places: ReadonlyMap<unknown, number>;

  constructor(private readonly layout: Layout) {
    this.places = new Map(layout.staging.rows.map((row, i) => [row, i]));
  }

  stateOf({ name, object }: NodeInfo): Pattern['state'] {
    if (this.layout.staging.situation.drained.has(name)) return 'drained';
    return this.layout.shares().has(name) ? 'used' : object?.isUnschedulable ? 'cordoned' : 'idle';
  }

  podsOn({ name }: NodeInfo): NodeDetails['pods'] {
    return (this.layout.shares().get(name) ?? []).map(({ row, pods }) => ({
      workload: this.places.get(row) ?? 0,
      text: `${counted(pods.length, 'pod')} of ${row.member.name}`,
    }));
  }

  gaugeOf(meter: Meter, node: NodeInfo): Gauge {
    const [total, free] = [sum(meter.on(node), (stock) => stock.total), freeOn(meter, node)];
    const own = (this.layout.shares().get(node.name) ?? []).map(({ row, pods }) => ({
      workload: this.places.get(row) ?? 0,
      name: row.member.name,
      amount: sum(pods, (pod) => meter.takenBy(pod, node)),
    }));
    const others = {
      workload: 'others' as const,
      name: 'other pods',
      amount: total - free - sum(own, ({ amount }) => amount),
    };
    const segments = [others, ...own]
      .filter(({ amount }) => amount > 0)
      .map(({ workload, name, amount }) => ({
        workload,
        share: amount / total,
        text: `${name}: ${meterText(meter, amount)}`,
      }));
    return { name: meter.resource, text: `${meterText(meter, free)} of ${meterText(meter, total)} free`, segments };
  }
}

/** `focus` names a node to draw in full. */
export function planDrawingOf(layout: Layout, focus?: string): PlanDrawing {
  const artist = new Draughtsman(layout);
  const { newNodes } = layout.staging;
  const meters = [...layout.mainMeters(), ...layout.meters().all];
  const drawn = layout.nodes.map((node) => {
    const meter = meters.find((one) => one.on(node).length > 0);
    const [gauge, state, pods] = [meter && artist.gaugeOf(meter, node), artist.stateOf(node), artist.podsOn(node)];
    const shareOf = (workload: number): number => gauge?.segments.find((one) => one.workload === workload)?.share ?? 0;
    const workloads = pods.map(({ workload }) => workload).sort((a, b) => shareOf(b) - shareOf(a));
    // Pods that take none of what is drawn would make every node unlike the next.
    const shown = pods.filter(({ workload }) => shareOf(workload) > 0);
    const title = (shown.length > 0 ? shown : pods).map(({ text }) => text).join(', ');
    const sizes = gauge?.segments.map(({ share }) => Math.round(share * GRAIN));
    const key =
      state === 'drained'
        ? state
        : `${state} ${title} ${gauge?.name} ${gauge?.text.replace(/^.* of /, '')} ${sizes?.join()}`;
    return { key, state, gauge, title, node: { name: node.name, isNew: newNodes.has(node.name), workloads } };
  });
  const alike = [...groupBy(drawn, ({ key }) => key).values()].sort((a, b) => b.length - a.length);
  const patternOf = (same: typeof drawn, isMixed: boolean): Pattern => {
    const { state, gauge, title } = itemAt(same, 0);
    const titles = {
      used: isMixed ? 'other mixes of pods' : title,
      idle: 'no pod of the plan',
      drained: 'drained',
      cordoned: 'cordoned',
    };
    const isExact = same.every((one) => one.gauge?.text === gauge?.text);
    const shown =
      gauge && !isMixed && state !== 'drained'
        ? { ...gauge, text: `${isExact ? '' : 'about '}${gauge.text}` }
        : undefined;
    return { state, title: titles[state], gauge: shown, nodes: same.map(({ node }) => node) };
  };
  const rest = groupBy(alike.slice(MOST_PATTERNS).flat(), ({ state }) => state);
  const patterns = [
    ...alike.slice(0, MOST_PATTERNS).map((same) => patternOf(same, false)),
    ...[...rest.values()].map((mixed) => patternOf(mixed, true)),
  ].sort((a, b) => compare(STATES.indexOf(a.state), STATES.indexOf(b.state)));
  const node = layout.nodes.find(({ name }) => name === focus);
  return {
    patterns,
    focused: node && {
      name: node.name,
      state: artist.stateOf(node),
      isNew: newNodes.has(node.name),
      pods: artist.podsOn(node),
      gauges: layout.meters().all.flatMap((meter) => (meter.on(node).length > 0 ? artist.gaugeOf(meter, node) : [])),
    },
  };
}
