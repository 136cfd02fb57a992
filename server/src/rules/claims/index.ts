import type { Rule } from '../rule';

export const claimRules: readonly Rule[] = [];
