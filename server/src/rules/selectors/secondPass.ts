import { driverCatalog } from '../../analysis/inventory';
import { settingIn } from '../../analysis/selectors';
import type { Selector } from '../../devices/cel/selector';
import { checkSelector } from '../../devices/selector/check';
import { checkImpossibleDrivers, checkQuantitiesAndVersions } from '../../devices/selector/checkValues';
import type { SelectorFinding } from '../../devices/selector/finding';
import { perSelector, readsOf } from '../../devices/selector/reads';
import type { SelectorList } from '../../devices/selector/shapes';
import { selectorTextOf } from '../../devices/selector/templated';
import type { Field } from '../../kube/field';
import { forLatestObject } from '../../manifest/latestObject';
import type { KubeObject } from '../../manifest/objects';
import type { Rule, WorkspaceContext } from '../rule';
import { selectorExample } from './examples';
import { ON_SELECTORS, selectorsOf } from './firstPass';
import { fixesFor, hintsFor } from './fixes';

type Located = readonly [field: Field, selector: Selector, finding: SelectorFinding, list: SelectorList];

/** The rules below share one pass over each selector. */
const findingsIn = forLatestObject((object, context: WorkspaceContext): Located[] =>
  selectorsOf(object, context).flatMap(([field, { selector }, list]) =>
    checkSelector(selector, settingIn(context.scope, object, list, list.expressions.indexOf(field))).map(
      (finding): Located => [field, selector, finding, list],
    ),
  ),
);

const badLiterals = perSelector((selector) => checkQuantitiesAndVersions(readsOf(selector)));

function report(
  object: KubeObject,
  context: WorkspaceContext,
  [field, selector, { kind, span, message, rewrites }, list]: Located,
): void {
  const text = selectorTextOf(object.document, field);
  if (!text?.isWritten(span) || (kind === 'unguarded' && text.mayHideGuards)) return;
  const deprecated = kind === 'deprecated' || kind === 'removed';
  context.report(field, text.reworded(message), {
    inString: span,
    deprecated,
    fixes: () => text.keeping(fixesFor(field, selector, rewrites, hintsFor(object, list, context.scope))),
  });
}

function reportFindings(kind: SelectorFinding['kind']): NonNullable<Rule['checkInWorkspace']> {
  return (object, context) => {
    for (const located of findingsIn(object, context)) if (located[2].kind === kind) report(object, context, located);
  };
}

export const selectorLiteral: Rule = {
  name: 'selector-literal',
  severity: 'warning',
  explainsMisfit: true,
  ...ON_SELECTORS,
  manual: {
    summary: '`quantity()` or `semver()` is given a string that it cannot read.',
    details: 'The API server accepts the selector. It fails when a pod is scheduled, and that aborts the allocation.',
    example: selectorExample('device.capacity["gpu.nvidia.com"].memory.isGreaterThan(quantity("40GB"))'),
  },
  check(object, context) {
    for (const [field, { selector }, list] of selectorsOf(object, context)) {
      if (selector.problems.length > 0) continue;
      for (const finding of badLiterals(selector)) report(object, context, [field, selector, finding, list]);
    }
  },
};

export const unknownAttribute: Rule = {
  name: 'unknown-attribute',
  severity: 'warning',
  explainsMisfit: true,
  ...ON_SELECTORS,
  manual: {
    summary: 'A selector reads an attribute, a capacity or a domain that the devices do not have.',
    details:
      'A name that your inventory publishes is always known. For a driver with no schema and no slices in view, nothing is reported.',
    example: selectorExample('device.attributes["gpu.nvidia.com"].prodcutName == "NVIDIA L4"'),
  },
  checkInWorkspace: reportFindings('unknown'),
};

export const removedAttribute: Rule = {
  name: 'removed-attribute',
  severity: 'warning',
  explainsMisfit: true,
  ...ON_SELECTORS,
  manual: {
    summary: 'A selector reads a name that its driver no longer publishes.',
    details: 'A guarded read is not reported, and nor is a name that your inventory still publishes.',
    example: selectorExample('device.attributes["gpu.nvidia.com"].pcieBusID == "0000:11:00.0"'),
  },
  checkInWorkspace: reportFindings('removed'),
};

export const deprecatedAttribute: Rule = {
  name: 'deprecated-attribute',
  severity: 'information',
  ...ON_SELECTORS,
  manual: {
    summary: 'A selector reads a name that its driver has deprecated.',
    example: selectorExample('device.attributes["gpu.intel.com"].pciAddress == "0000:11:00.0"', 'gpu.intel.com'),
  },
  checkInWorkspace: reportFindings('deprecated'),
};

export const attributeType: Rule = {
  name: 'attribute-type',
  severity: 'warning',
  explainsMisfit: true,
  ...ON_SELECTORS,
  manual: {
    summary: 'A selector uses an attribute as a value of another type.',
    details: 'The API server lets an attribute pass for any type. At allocation the comparison fails or is never true.',
    example: selectorExample('device.attributes["gpu.nvidia.com"].cudaComputeCapability >= "9.0.0"'),
  },
  checkInWorkspace: reportFindings('type'),
};

export const attributeValue: Rule = {
  name: 'attribute-value',
  severity: 'warning',
  explainsMisfit: true,
  ...ON_SELECTORS,
  manual: {
    summary: 'A selector compares an attribute, or `device.driver`, with a value that it never has.',
    details:
      "Where a driver's source lists the values, as for an architecture, any other is reported unless your inventory has it. For the rest, such as product names, only the letter case of a known value is checked.",
    example: selectorExample('device.attributes["gpu.nvidia.com"].addressingMode == "hmm"'),
  },
  check(object, context) {
    for (const [field, { selector }, list] of selectorsOf(object, context))
      for (const finding of checkImpossibleDrivers(readsOf(selector), () => driverCatalog(context.scope)))
        report(object, context, [field, selector, finding, list]);
  },
  checkInWorkspace: reportFindings('value'),
};

export const unguardedAttribute: Rule = {
  name: 'unguarded-attribute',
  severity: 'warning',
  explainsMisfit: true,
  ...ON_SELECTORS,
  manual: {
    summary: 'A selector reads a name that some of the devices it runs on do not have.',
    details:
      'Such a device is not skipped: the error aborts the whole allocation. [Selectors](selectors.md) lists what counts as a guard.',
    example: selectorExample('device.attributes["gpu.nvidia.com"].profile == "1g.10gb"'),
  },
  checkInWorkspace: reportFindings('unguarded'),
};
