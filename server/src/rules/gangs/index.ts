import type { Rule } from '../rule';
import { mixedSchedulers } from './mixedSchedulers';
import { unreachableMinCount } from './unreachableMinCount';
import { unresolvedPodGroup } from './unresolvedPodGroup';
import { unsharedClaim } from './unsharedClaim';
import { differsFromTemplate, unknownPodGroupTemplate, unresolvedWorkload } from './workloadTemplate';

export const gangRules: readonly Rule[] = [
  unresolvedPodGroup,
  unresolvedWorkload,
  unknownPodGroupTemplate,
  differsFromTemplate,
  unreachableMinCount,
  mixedSchedulers,
  unsharedClaim,
];
