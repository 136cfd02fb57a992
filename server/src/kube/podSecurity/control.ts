import type { Field } from '../field';
import type { Value } from '../value';

/** A pod as the controls see it. */
export interface Subject {
  readonly spec: Field;
  readonly annotations: Field;
  readonly containers: readonly Field[];
  /** The pod's `securityContext` and each container's. */
  readonly contexts: readonly Field[];
  /** The policy's minor version. */
  readonly version: number;
  /** Whether the pod has, or may have, a user namespace that this policy version gives credit for. */
  readonly isolated: boolean;
}

/** One place where a pod falls short. Templated and mistyped values never do. */
export type Shortfall =
  /** `what` completes "the level forbids …". */
  | { readonly kind: 'forbidden'; readonly field: Field; readonly what: string; readonly instead?: Value }
  /** A container lacks a setting, which `what` spells out. For a list, `value` is the missing item. */
  | {
      readonly kind: 'missing' | 'missing-item';
      readonly field: Field;
      readonly what: string;
      readonly container: Field;
      readonly value: Value;
    };

export interface Control {
  /** Kubernetes' own id for the check. */
  readonly id: string;
  /** The first policy version that has it. */
  readonly since?: number;
  /** A baseline control that this stricter one stands in for. */
  readonly replaces?: string;
  /** From policy 1.25, Windows pods are exempt. */
  readonly linuxOnly?: boolean;
  find(pod: Subject): Shortfall[];
}

export function forbid(field: Field, what: string, instead?: Value): Shortfall {
  return { kind: 'forbidden', field, what, instead };
}

export function forbidValue(fields: readonly Field[], value: boolean | number, instead?: Value): Shortfall[] {
  return fields
    .filter((field) => field.value === value)
    .map((field) => forbid(field, `\`${field.key}: ${value}\``, instead));
}

/** The strings among `fields` that are not allowed. `noun` says what they are. */
export function allowOnly(
  fields: readonly Field[],
  noun: string,
  allowed: readonly string[],
  instead?: Value,
): Shortfall[] {
  return fields
    .filter(({ string }) => string !== undefined && !allowed.includes(string))
    .map((field) => forbid(field, `${noun} \`${field.string}\``, instead));
}

export function within(fields: readonly Field[], ...pattern: string[]): Field[] {
  return fields.flatMap((field) => field.select(...pattern));
}

export function addedCapabilities(containers: readonly Field[]): Field[] {
  return within(containers, 'securityContext', 'capabilities', 'add', '*');
}

export function unmaskedProc({ containers }: Subject): Shortfall[] {
  return allowOnly(within(containers, 'securityContext', 'procMount'), 'the `procMount`', ['Default'], 'Default');
}

export function unconfined({ contexts }: Subject, key: 'seccompProfile' | 'appArmorProfile'): Shortfall[] {
  return allowOnly(
    within(contexts, key, 'type'),
    `the \`${key}\` type`,
    ['RuntimeDefault', 'Localhost'],
    'RuntimeDefault',
  );
}
