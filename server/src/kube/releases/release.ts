import type { Value } from '../value';
import type { Behaviour } from './behaviour';

/** A bare gate means that the server discards the field while the gate is off. */
export type FieldGate =
  | string
  | {
      readonly gate: string;
      readonly otherwise: 'dropped' | 'refused' | 'ignored';
      readonly when?: (value: Value) => boolean;
    };

export type FieldGates = Readonly<Record<string, FieldGate>>;

/** What cannot be generated from a release's API server. The rest is in `schemas/kubernetes`. */
export interface Release {
  readonly name: string;
  readonly minor: number;
  /** The patch release that Kubefit is tested against. */
  readonly tested: string;
  /** The fields, or values of fields, that rest on a gate, by type. */
  readonly gatedFields: Readonly<Record<string, FieldGates>>;
  /** The kinds that are served only with a gate on, besides their version. */
  readonly gatedKinds: Readonly<Record<string, string>>;
  /** The kinds that are stored whatever the gate says, but that nothing acts on while it is off. */
  readonly idleKinds: Readonly<Record<string, string>>;
  /** The `apiVersion` in which to write a Workload or PodGroup, if it has them. */
  readonly workloadVersion?: string;
  readonly behaviour: Behaviour;
}
