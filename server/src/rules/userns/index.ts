import type { Rule } from '../rule';

export const userNamespaceRules: readonly Rule[] = [];
