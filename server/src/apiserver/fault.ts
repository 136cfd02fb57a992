import { Field } from '../kube/field';
import type { Fix } from '../manifest/edit/fix';
import type { Evidence, Mark } from '../manifest/mark';

/** Each sort of fault, by the name of the rule that reports it, and what it rests on. */
export const FAULT_EVIDENCE = {
  // Switches
  'api-not-served': 'value',
  'feature-gate-off': 'value',
  // Decoding
  'unknown-kind': 'value',
  'unknown-field': 'spelling',
  'wrong-type': 'type',
  'invalid-enum': 'spelling',
  'invalid-quantity': 'value',
  'boolean-key': 'value',
  // Validation
  'conflicting-fields': 'object',
  'duplicate-entry': 'clash',
  'invalid-name': 'name',
  'invalid-resources': 'object',
  'invalid-value': 'value',
  'limit-exceeded': 'value',
  'missing-field': 'object',
  'selector-mismatch': 'object',
  'undeclared-name': 'absence',
  'user-namespace-conflict': 'clash',
  // Custom resources
  'failed-crd-rule': 'absence',
  'invalid-crd-rule': 'object',
} as const satisfies Record<string, Evidence>;

export type FaultRule = keyof typeof FAULT_EVIDENCE;

/** Something that the API server refuses, or does not take as it is written. */
export interface Fault {
  readonly rule: FaultRule;
  readonly field: Field;
  readonly message: string;
  readonly options: Mark & {
    readonly fixes?: readonly Fix[];
    readonly covers?: readonly Field[];
    /** Where the server accepts the object, or the refusal depends on the cluster. Any other fault is an error. */
    readonly severity?: 'warning';
  };
  /** It is on a field that is no slip for a known one. */
  readonly mayBeOfLaterRelease?: boolean;
  /** The written field whose loss to a closed gate left this gap. The fault is shown there. */
  readonly dropped?: Field;
}
