import { TOPICS, type Topic } from '../rules/registry';
import type { Rule } from '../rules/rule';
import { configRules } from './configRules';

export const ALL_TOPICS: readonly Topic[] = [{ title: 'Configuration', rules: configRules }, ...TOPICS];

export const ALL_RULES: readonly Rule[] = ALL_TOPICS.flatMap(({ rules }) => rules);
