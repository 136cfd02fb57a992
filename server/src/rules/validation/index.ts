import type { Rule } from '../rule';

export const validationRules: readonly Rule[] = [];
