import type { Rule } from '../rule';
import { selectorLimit, selectorNeedsGate, selectorSyntax, selectorType } from './firstPass';
import {
  attributeType,
  attributeValue,
  deprecatedAttribute,
  removedAttribute,
  selectorLiteral,
  unguardedAttribute,
  unknownAttribute,
} from './secondPass';

export const selectorRules: readonly Rule[] = [
  selectorSyntax,
  selectorType,
  selectorLimit,
  selectorNeedsGate,
  selectorLiteral,
  unknownAttribute,
  removedAttribute,
  deprecatedAttribute,
  attributeType,
  attributeValue,
  unguardedAttribute,
];
