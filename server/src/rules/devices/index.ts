import type { Rule } from '../rule';
import { capacityName } from './capacityName';
import { constraintAttribute } from './constraintAttribute';
import { driverParameters } from './driverParameters';
import { poolGeneration, poolOnSeveralNodes } from './pools';
import { sliceAttribute } from './sliceAttribute';

export const deviceRules: readonly Rule[] = [
  constraintAttribute,
  capacityName,
  driverParameters,
  sliceAttribute,
  poolGeneration,
  poolOnSeveralNodes,
];
