import type { Problem } from '../../cel/problem';
import { readsOf } from '../../devices/selector/reads';
import { diagnose } from '../../devices/selector/repairs';
import type { SelectorList } from '../../devices/selector/shapes';
import { type SelectorText, selectorTextOf } from '../../devices/selector/templated';
import {
  type ClusterSelector,
  compileForCluster,
  LIST_GATE,
  SELECTOR_KINDS,
  selectorListsOf,
} from '../../devices/selector/written';
import type { Field } from '../../kube/field';
import { forLatestObject } from '../../manifest/latestObject';
import type { Rule, RuleContext } from '../rule';
import { selectorExample } from './examples';
import { fixesFor, hintsFor } from './fixes';

/** A selector's text is judged alone, so also in a patch, a template, a version that is gone or any other YAML. */
export const ON_SELECTORS = {
  kinds: [...SELECTOR_KINDS, 'DeviceTaintRule'],
  unserved: true,
  anyYaml: true,
  evidence: 'value',
} as const;

/** Later problems in one expression are mostly echoes of the first. */
const MOST_PROBLEMS = 10;

type Written = readonly [field: Field, compiled: ClusterSelector, list: SelectorList, text: SelectorText];

export const selectorsOf = forLatestObject((object, { target }: RuleContext): Written[] =>
  selectorListsOf(object, target).flatMap((list) =>
    list.expressions.flatMap((field): Written[] => {
      const written = selectorTextOf(object.document, field);
      if (!written) return [];
      const compiled = compileForCluster(written.text, target);
      // What a template fills in may be any part of an expression, and of any size.
      const isInDoubt = written.isTemplated && compiled.selector.problems.some(({ kind }) => kind !== 'type');
      return isInDoubt ? [] : [[field, compiled, list, written]];
    }),
  ),
);

function reportProblems(kinds: readonly Problem['kind'][]): NonNullable<Rule['check']> {
  return (object, context) => {
    for (const [field, { selector }, list, text] of selectorsOf(object, context)) {
      const problems = selector.problems.filter(({ kind }) => kinds.includes(kind)).slice(0, MOST_PROBLEMS);
      if (problems.length === 0) continue;
      const reads = readsOf(selector);
      const hints = hintsFor(object, list, context.scope);
      const byStart = new Map(
        problems.map((problem) => diagnose(reads, problem, hints)).map((found) => [found.start, found]),
      );
      for (const { message, rewrite, ...inString } of [...byStart.values()].filter((span) => text.isWritten(span)))
        context.report(field, text.reworded(message), {
          inString,
          // Elsewhere, it is the claim that is made from this object that is refused.
          severity: list.form === 'api' ? 'error' : 'warning',
          fixes: () => text.keeping(fixesFor(field, selector, rewrite ? [rewrite] : [], hints)),
        });
    }
  };
}

export const selectorSyntax: Rule = {
  name: 'selector-syntax',
  severity: 'error',
  ...ON_SELECTORS,
  manual: {
    summary: 'A device selector is not a CEL expression.',
    example: selectorExample('device.attributes["gpu.nvidia.com"].architecture = "Hopper"'),
  },
  check: reportProblems(['syntax']),
};

export const selectorType: Rule = {
  name: 'selector-type',
  severity: 'error',
  ...ON_SELECTORS,
  manual: {
    summary: 'A device selector does not compile: it uses an unknown function or field, or operands of the wrong type.',
    details: 'Quantities and versions have no `<` or `>=`, and the first key of `device.attributes` is a domain alone.',
    example: selectorExample('device.capacity["gpu.nvidia.com"].memory >= quantity("40Gi")'),
  },
  check: reportProblems(['type']),
};

export const selectorLimit: Rule = {
  name: 'selector-limit',
  severity: 'error',
  ...ON_SELECTORS,
  manual: {
    summary: 'A device selector is too long, too deeply nested or too costly.',
    details:
      'The API server prices the worst case. A string that comes out of an optional has no known size, so searching it has no bound.',
    example: selectorExample('device.attributes["gpu.nvidia.com"].?productName.orValue("").contains("H100")'),
  },
  check: reportProblems(['too-long', 'too-deep', 'too-costly']),
};

export const selectorNeedsGate: Rule = {
  name: 'selector-needs-gate',
  severity: 'information',
  ...ON_SELECTORS,
  manual: {
    summary: `A device selector treats an attribute as a list, which needs the feature gate ${LIST_GATE}.`,
    details:
      'If the gate is listed as off, or under `stock: true`, the selector does not compile and that is an error.',
    example: selectorExample('device.attributes["resource.kubernetes.io"].pcieRoot.includes("pci0000:00")', 'dra.cpu'),
  },
  check(object, context) {
    for (const [field, { assumesLists }] of selectorsOf(object, context)) {
      if (!assumesLists) continue;
      const configEdits = [{ op: 'set', path: ['featureGates', LIST_GATE], value: true }] as const;
      context.report(field, `List attributes need the feature gate \`${LIST_GATE}\`, which is off by default.`, {
        inString: assumesLists,
        fixes: [{ title: `Record that the cluster has ${LIST_GATE} on`, safety: 'on-request', edits: [], configEdits }],
      });
    }
  },
};
