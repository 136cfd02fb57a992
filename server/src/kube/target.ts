import { cached } from '../base/collections';
import { ApiSchemas, type KindInfo } from './apiSchemas';
import type { ReadBundled } from './bundled';
import { FeatureGates } from './gates';
import { RELEASES } from './releases';
import { releaseReader } from './releases/differences';
import type { Release } from './releases/release';

/** What the user has said about their cluster. */
export interface ClusterProfile {
  /** Every gate and API version that is not listed is at its default. */
  readonly stock: boolean;
  readonly featureGates: Readonly<Record<string, boolean>>;
  /** By group and version, such as `scheduling.k8s.io/v1alpha2`. */
  readonly runtimeConfig: Readonly<Record<string, boolean>>;
}

/** `unlisted`: off by default, and the profile does not say. What uses such a switch is taken to mean it. */
export type SwitchState = 'on' | 'off' | 'unlisted';

const GATES_OF_STAGE: Readonly<Record<string, string>> = { alpha: 'AllAlpha', beta: 'AllBeta' };

/** The cluster that manifests are judged for: its release, and which gates and API versions it has on. */
export class Target {
  readonly schemas: ApiSchemas;
  readonly gates: FeatureGates;

  constructor(
    readonly release: Release,
    readonly profile: ClusterProfile,
    private readonly readBundled: ReadBundled,
    private readonly siblings = new Map<Release, Target>(),
  ) {
    siblings.set(release, this);
    const read = releaseReader(release, readBundled);
    this.schemas = new ApiSchemas(read, release);
    this.gates = new FeatureGates(() => read('gates.json'));
  }

  /** The same cluster on each release, oldest first. Nothing of a release is read until it is asked about. */
  everyRelease(): Target[] {
    const { profile, readBundled, siblings } = this;
    return RELEASES.map((release) =>
      cached(siblings, release, () => new Target(release, profile, readBundled, siblings)),
    );
  }

  /** A gate that is still to come is off, and the feature of one that has been removed is there for good. */
  gateState(name: string): SwitchState {
    const gate = this.gates.info(name);
    if (!gate) {
      const other = this.everyRelease().find(({ gates }) => gates.info(name));
      return other && other.release.minor < this.release.minor ? 'on' : 'off';
    }
    if (gate.locked) return gate.default ? 'on' : 'off';
    const { featureGates } = this.profile;
    return this.stateOf(featureGates[name] ?? featureGates[GATES_OF_STAGE[gate.stage] ?? name], gate.default);
  }

  /** Of the kind's API version alone: a few kinds need a gate too. */
  versionState({ apiVersion, servedByDefault }: KindInfo): SwitchState {
    const { runtimeConfig } = this.profile;
    const stage = /\d(alpha|beta)\d+$/.exec(apiVersion)?.[1] ?? 'ga';
    const listed = runtimeConfig[apiVersion] ?? runtimeConfig[`api/${stage}`] ?? runtimeConfig['api/all'];
    return this.stateOf(listed, servedByDefault);
  }

  private stateOf(listed: boolean | undefined, byDefault: boolean): SwitchState {
    if (listed ?? byDefault) return 'on';
    return listed === undefined && !this.profile.stock ? 'unlisted' : 'off';
  }
}
