import { claimRules } from './claims';
import { clusterRules } from './cluster';
import { customResourceRules } from './customResources';
import { deprecationRules } from './deprecations';
import { deviceRules } from './devices';
import { fitRules } from './fit';
import { gangRules } from './gangs';
import { kustomizeRules } from './kustomize';
import { migrationRules } from './migrations';
import { podRules } from './pods';
import { readingRules } from './reading';
import type { Rule } from './rule';
import { schemaRules } from './schema';
import { selectorRules } from './selectors';
import { userNamespaceRules } from './userns';
import { validationRules } from './validation';

export interface Topic {
  readonly title: string;
  readonly rules: readonly Rule[];
}

/** These hold for a pod spec that is told by its shape alone. */
const onAnyPod = (rules: readonly Rule[]): Rule[] => rules.map((rule) => ({ ...rule, anyPod: true }));

/** In running order. A rule that knows the cause of a mistake comes before those that see only its symptoms. */
export const TOPICS: readonly Topic[] = [
  { title: 'Reading', rules: readingRules },
  { title: 'Kustomize', rules: kustomizeRules },
  { title: 'Migrations', rules: migrationRules },
  { title: 'Cluster profile', rules: clusterRules },
  { title: 'Schema', rules: schemaRules },
  { title: 'Selectors', rules: selectorRules },
  { title: 'Validation', rules: validationRules },
  { title: 'Custom resources', rules: customResourceRules },
  { title: 'Deprecations', rules: deprecationRules },
  { title: 'Devices', rules: deviceRules },
  { title: 'Claims', rules: onAnyPod(claimRules) },
  { title: 'Pods', rules: podRules },
  { title: 'User namespaces', rules: onAnyPod(userNamespaceRules) },
  { title: 'Gangs', rules: gangRules },
  { title: 'Fit', rules: onAnyPod(fitRules) },
];

export const RULES: readonly Rule[] = TOPICS.flatMap((topic) => topic.rules);
