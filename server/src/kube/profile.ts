import type { KindInfo } from './apiSchemas';
import type { FeatureGates } from './gates';

/** What the user has said about the cluster that manifests are judged for. */
export interface ClusterProfile {
  /** Every gate and API version that is not listed is at its default. */
  readonly stock: boolean;
  readonly featureGates: Readonly<Record<string, boolean>>;
  /** By group and version, such as `scheduling.k8s.io/v1alpha2`. */
  readonly runtimeConfig: Readonly<Record<string, boolean>>;
}

/** `unlisted`: off by default, and the profile does not say. What uses such a switch is taken to mean it. */
export type SwitchState = 'on' | 'off' | 'unlisted';

function stateOf(profile: ClusterProfile, listed: boolean | undefined, byDefault: boolean): SwitchState {
  if (listed ?? byDefault) return 'on';
  return listed === undefined && !profile.stock ? 'unlisted' : 'off';
}

const GATES_OF_STAGE: Readonly<Record<string, string>> = { alpha: 'AllAlpha', beta: 'AllBeta' };

export function gateState(profile: ClusterProfile, gates: FeatureGates, name: string): SwitchState {
  const gate = gates.info(name);
  if (!gate) throw new Error(`1.36 has no feature gate ${name}.`);
  if (gate.locked) return gate.default ? 'on' : 'off';
  const listed = profile.featureGates[name] ?? profile.featureGates[GATES_OF_STAGE[gate.stage] ?? name];
  return stateOf(profile, listed, gate.default);
}

/** Of the kind's API version alone: a few kinds need a gate too. */
export function versionState(profile: ClusterProfile, { apiVersion, servedByDefault }: KindInfo): SwitchState {
  const { runtimeConfig } = profile;
  const stage = /\d(alpha|beta)\d+$/.exec(apiVersion)?.[1] ?? 'ga';
  const listed = runtimeConfig[apiVersion] ?? runtimeConfig[`api/${stage}`] ?? runtimeConfig['api/all'];
  return stateOf(profile, listed, servedByDefault);
}
