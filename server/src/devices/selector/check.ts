import type { Selector } from '../../cel/selector';
import { SelectorAnalysis, type SelectorSetting } from './analysis';
import { checkNames } from './checkNames';
import { checkTypes } from './checkTypes';
import { checkValues } from './checkValues';
import type { SelectorFinding } from './finding';

/** The second pass: what the schemas and the user's devices hold against a selector that Kubernetes accepts. */
export function checkSelector(selector: Selector, setting: SelectorSetting): SelectorFinding[] {
  if (selector.problems.length > 0) return [];
  const analysis = new SelectorAnalysis(selector, setting);
  const findings = [...checkNames(analysis), ...checkTypes(analysis), ...checkValues(analysis)];
  // A variable's literal is met once for each use.
  return findings.filter(({ span }, i) => findings.findIndex((other) => other.span === span) === i);
}
