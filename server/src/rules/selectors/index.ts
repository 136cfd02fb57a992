import type { Rule } from '../rule';

export const selectorRules: readonly Rule[] = [];
