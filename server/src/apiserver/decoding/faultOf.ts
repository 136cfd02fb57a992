import type { KubeObject } from '../../manifest/objects';
import type { Fault } from '../fault';
import type { Mismatch } from './decode';
import { booleanKey, invalidEnum, invalidQuantity } from './invalidValues';
import { unknownField } from './unknownField';
import { wrongType } from './wrongType';

const FAULT_OF: Readonly<Record<Mismatch['is'], (mismatch: Mismatch, object: KubeObject) => Fault | undefined>> = {
  'unknown-field': unknownField,
  'wrong-type': wrongType,
  'invalid-enum': invalidEnum,
  'invalid-quantity': invalidQuantity,
  'boolean-key': booleanKey,
};

/** `undefined` for a mismatch that is none once the text has been read as its tool reads it. */
export const faultOf = (mismatch: Mismatch, object: KubeObject): Fault | undefined =>
  FAULT_OF[mismatch.is](mismatch, object);
