import type { Rule } from '../rule';

export const gangRules: readonly Rule[] = [];
