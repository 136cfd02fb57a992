import type { Rule } from '../rule';
import { allocationError } from './allocationError';
import { doesNotFit } from './doesNotFit';

export const fitRules: readonly Rule[] = [doesNotFit, allocationError];
