import type { Rule } from '../rule';
import { deprecatedAnnotation } from './deprecatedAnnotation';
import { deprecatedField } from './deprecatedField';
import { deprecatedKind } from './deprecatedKind';
import { deprecatedNodeLabel } from './deprecatedNodeLabel';
import { deprecatedVolume } from './deprecatedVolume';

export const deprecationRules: readonly Rule[] = [
  deprecatedKind,
  deprecatedField,
  deprecatedAnnotation,
  deprecatedNodeLabel,
  deprecatedVolume,
];
