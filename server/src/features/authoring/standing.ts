import { groupBy } from '../../base/collections';
import { capitalised } from '../../base/words';
import type { GateInfo } from '../../kube/gates';
import { releaseNames } from '../../kube/releases';
import type { Target } from '../../kube/target';
import { Markdown, markup } from '../markdown';
import type { Shape } from './shapes/shape';

/** A gate's stage and default, and what the user's configuration says of it. */
function gateLine(gate: string, info: GateInfo, target: Target): Markdown {
  const configured = target.profile.featureGates[gate];
  const byDefault = info.locked ? 'always on' : `${info.default ? 'on' : '**off**'} by default`;
  const overridden = !info.locked && configured !== undefined && configured !== info.default;
  const state = overridden ? `${byDefault}, ${configured ? 'on' : '**off**'} in your configuration` : byDefault;
  return markup`${capitalised(info.stage)} in ${target.release.name} · gate ${{ code: gate }} · ${new Markdown(state)}`;
}

/** The gate that a release puts on the whole field, or else the one that our note on it names. */
function gateOf({ member, gate }: Shape, hasNote: boolean, { release }: Target): string | undefined {
  const own = member && release.gatedFields[member[0]]?.[member[1]];
  const ofField = typeof own === 'object' ? (own.when ? undefined : own.gate) : own;
  return ofField ?? (hasNote ? gate : undefined);
}

function stageIn(other: Target, shape: Shape, hasNote: boolean): string {
  if (shape.member && !other.schemas.hasField(...shape.member)) return 'no such field';
  const gate = gateOf(shape, hasNote, other);
  const info = gate === undefined ? undefined : other.gates.info(gate);
  if (!info) return gate !== undefined && other.gateState(gate) === 'off' ? 'not there' : 'no gate of its own';
  return info.default ? info.stage : `${info.stage}, off by default`;
}

/** Where a field stands in the target's release, and then in each release, if they differ. */
export function standingOf(shape: Shape, hasNote: boolean, target: Target): Markdown[] {
  const gate = gateOf(shape, hasNote, target);
  const info = gate === undefined ? undefined : target.gates.info(gate);
  const stages = [...groupBy(target.everyRelease(), (other) => stageIn(other, shape, hasNote))];
  const history = stages.map(([stage, targets]) => `${releaseNames(targets.map(({ release }) => release))}: ${stage}`);
  return [
    ...(gate !== undefined && info ? [gateLine(gate, info, target)] : []),
    ...(stages.length > 1 ? [markup`${history.join(' · ')}`] : []),
  ];
}
