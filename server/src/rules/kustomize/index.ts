import type { Rule } from '../rule';
import { booleanWord } from './booleanWord';
import { missingNameReference } from './missingNameReference';

export const kustomizeRules: readonly Rule[] = [missingNameReference, booleanWord];
