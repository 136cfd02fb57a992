import type { Rule } from '../rule';
import { allocationError } from './allocationError';
import { doesNotFit } from './doesNotFit';
import { doesNotFitTogether } from './doesNotFitTogether';
import { partOfNode } from './partOfNode';
import { rolloutStalls } from './rolloutStalls';

export const fitRules: readonly Rule[] = [doesNotFit, allocationError, partOfNode, rolloutStalls, doesNotFitTogether];
