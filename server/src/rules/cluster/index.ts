import type { Rule } from '../rule';
import { laterField } from './laterField';
import { needsClusterSwitch } from './needsClusterSwitch';
import { apiNotServed, featureGateOff } from './switchedOff';

export const clusterRules: readonly Rule[] = [laterField, apiNotServed, featureGateOff, needsClusterSwitch];
