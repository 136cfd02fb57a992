import type { Rule } from '../rule';
import { duplicateEnv } from './duplicateEnv';
import { duplicatePort } from './duplicatePort';
import { missingLabelSelector } from './missingLabelSelector';
import { overlappingPaths } from './overlappingPaths';
import { podSecurity, podSecurityNotice } from './podSecurity';
import { podSecurityLabel } from './podSecurityLabel';
import { rootNotAllowed } from './rootNotAllowed';
import { tooFewBytes } from './tooFewBytes';
import { unknownPortName } from './unknownPortName';

export const podRules: readonly Rule[] = [
  podSecurity,
  podSecurityNotice,
  podSecurityLabel,
  rootNotAllowed,
  duplicateEnv,
  duplicatePort,
  unknownPortName,
  overlappingPaths,
  tooFewBytes,
  missingLabelSelector,
];
