import type { Rule } from '../rule';
import { needsClusterSwitch } from './needsClusterSwitch';
import { newerRelease } from './newerRelease';
import { apiNotServed, featureGateOff } from './switchedOff';

export const clusterRules: readonly Rule[] = [newerRelease, apiNotServed, featureGateOff, needsClusterSwitch];
