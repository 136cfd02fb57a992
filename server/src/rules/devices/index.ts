import type { Rule } from '../rule';
import { capacityName } from './capacityName';
import { constraintAttribute } from './constraintAttribute';
import { driverParameters } from './driverParameters';
import { needsDriverGate } from './needsDriverGate';
import { poolGeneration, poolOnSeveralNodes } from './pools';
import { sliceAttribute } from './sliceAttribute';

export const deviceRules: readonly Rule[] = [
  constraintAttribute,
  capacityName,
  driverParameters,
  needsDriverGate,
  sliceAttribute,
  poolGeneration,
  poolOnSeveralNodes,
];
