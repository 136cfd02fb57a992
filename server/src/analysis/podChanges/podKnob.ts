import type { Field } from '../../kube/field';
import { type Path, sameValue } from '../../kube/value';
import type { NodeInfo } from '../../scheduler/cluster';
import type { Relaxation } from '../fit/answer';
import type { ValueEdit } from '../fit/valueEdits';

/** It finds its place by value, so that it suits each template of an object, also after other changes. */
export interface PodChange {
  readonly relaxation: Relaxation;
  /** Paths start at `spec`, which has no parent. None if the change does not apply to it. */
  editsIn(spec: Field): ValueEdit[];
}

/** A part of a pod's spec that can be made to ask for less. */
export interface PodKnob {
  /** The most that it can give. */
  readonly loosest: PodChange;
  /** Smaller changes, nearest first. `nodes` take the pod after the loosest. */
  nearer?(nodes: readonly NodeInfo[]): readonly PodChange[];
  /** Each of those asks for less than the one before, so the nearest that fits can be found by halving. */
  readonly isOrdered?: boolean;
  /** The loosest is a choice of its own, and is offered beside the nearest. */
  readonly offersBoth?: boolean;
}

/** Takes along the maps and lists that it would leave empty. */
export function removal(field: Field): ValueEdit {
  const { parent, path } = field;
  return parent?.parent && parent.children().length === 1 ? removal(parent) : { op: 'remove', path };
}

/** The field of `spec` that has the same value as `model`, at its path or at other indexes of the same lists. */
function counterpartIn(spec: Field, model: Field): Field | undefined {
  const pattern: Path = model.path.map((step) => (typeof step === 'number' ? '*' : step));
  return spec.select(...pattern).find(({ value }) => sameValue(value, model.value));
}

/** A change to `model`, and to its counterparts in other templates. */
export function changeAt(model: Field, relaxation: Relaxation, editsOf: (field: Field) => ValueEdit[]): PodChange {
  return {
    relaxation,
    editsIn(spec) {
      const field = counterpartIn(spec, model);
      return field ? editsOf(field) : [];
    },
  };
}
