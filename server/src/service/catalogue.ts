import { TOPICS, type Topic } from '../rules/registry';
import type { Rule } from '../rules/rule';
import { configRules } from './configRules';
import { renderingRules } from './releases/rules';

export const ALL_TOPICS: readonly Topic[] = [
  { title: 'Configuration', rules: configRules },
  { title: 'Rendering', rules: renderingRules },
  ...TOPICS,
];

export const ALL_RULES: readonly Rule[] = ALL_TOPICS.flatMap(({ rules }) => rules);
