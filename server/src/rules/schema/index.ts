import type { Rule } from '../rule';
import { booleanKey } from './booleanKey';
import { invalidEnum } from './invalidEnum';
import { invalidQuantity } from './invalidQuantity';
import { unknownField } from './unknownField';
import { unknownKind } from './unknownKind';
import { wrongType } from './wrongType';

export const schemaRules: readonly Rule[] = [
  unknownKind,
  unknownField,
  wrongType,
  invalidEnum,
  invalidQuantity,
  booleanKey,
];
