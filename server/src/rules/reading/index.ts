import type { Rule } from '../rule';

export const readingRules: readonly Rule[] = [];
