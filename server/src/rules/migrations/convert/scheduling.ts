import type { Convert } from './conversion';

/** From the Workload of 1.35. */
export const convertOldWorkload: Convert = (rewrite, { root }) => {
  for (const policy of rewrite.select(root, 'spec', 'podGroups', '*', 'policy'))
    rewrite.rename(policy, 'schedulingPolicy');
  rewrite.rename(root.at('spec', 'podGroups'), 'podGroupTemplates');
};
