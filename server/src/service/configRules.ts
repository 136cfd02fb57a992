import { driverSchemaIn } from '../analysis/inventory/catalog';
import { folderOf, resolvePath } from '../base/paths';
import type { Field } from '../kube/field';
import type { ManifestDocument } from '../manifest/document';
import { changeKeyTo, changeTo } from '../manifest/edit/fix';
import { RULES } from '../rules/registry';
import type { ReportOptions, Rule, WorkspaceContext } from '../rules/rule';
import { Baseline, describeProblem, readBaseline } from './baseline';
import { patternProblem } from './exclusion';
import { missingRenderPaths } from './renderSetting';
import { apiVersionProblem, type Complaint, gateProblem, sourceProblem } from './settingChecks';
import { readSettings } from './settings';

// These rules judge Kubefit's own files. They live here because valid settings depend on the list of all rules.

function reportSyntax(document: ManifestDocument, { report }: WorkspaceContext): boolean {
  for (const problem of document.problems)
    report(document.root, problem.message, { inSource: problem, covers: [document.root] });
  return document.brokenAt !== undefined;
}

function slipAt(field: Field, on: 'key' | 'value', meant: string | undefined): ReportOptions {
  return { on, fixes: (on === 'key' ? changeKeyTo : changeTo)(field, meant) };
}

const invalidConfig: Rule = {
  name: 'invalid-config',
  severity: 'error',
  manual: {
    summary: 'A setting in `.kubefit.yaml` that Kubefit cannot follow.',
    details: 'The valid settings still apply, and checking goes on.',
    example: '',
    files: { '.kubefit.yaml': 'kubernetesVersion: "1.33"\n' },
  },
  checkDocument(document, context) {
    const { scope, report } = context;
    if (document.file !== scope.config.file || reportSyntax(document, context)) return;
    const { root } = document;
    for (const { field, message, on, meant } of readSettings(root, [...configRules, ...RULES]).problems)
      report(field, message, slipAt(field, on, meant));
    const reportIf = (field: Field, problem: Complaint | undefined): void => {
      const severity = problem?.isOfOtherRelease ? 'warning' : 'error';
      if (problem) report(field, problem.message, { ...slipAt(field, 'key', problem.meant), severity });
    };
    for (const [name, field] of root.get('featureGates').entries()) {
      if (field.boolean !== undefined) reportIf(field, gateProblem(scope, name, field.boolean));
    }
    for (const [name, field] of root.get('runtimeConfig').entries()) reportIf(field, apiVersionProblem(scope, name));
    const named = root.get('baseline');
    if (named.string) {
      const baseline = readBaseline(scope, resolvePath(folderOf(document.file) ?? '/', named.string));
      // Nothing is hidden meanwhile, and the other settings hold.
      if (!(baseline instanceof Baseline))
        report(named, describeProblem(named.string, baseline), { severity: 'warning' });
    }
    for (const [field, message] of missingRenderPaths(root.get('render'), scope)) report(field, message);
    for (const field of [root.get('exclude'), ...root.get('exclude').items()]) {
      const message = field.string && patternProblem(field.string);
      if (message) report(field, message, { on: 'value' });
    }
    for (const list of [root.get('inventory'), root.get('drivers'), root.get('crds')]) {
      for (const field of [list, ...list.items()]) {
        const entry = field.string;
        if (!entry) continue;
        const isSample = entry.startsWith('sample:');
        const problem = sourceProblem(scope, isSample ? entry : resolvePath(folderOf(document.file) ?? '/', entry));
        // An imported inventory is often kept out of git, and so absent from a fresh checkout.
        if (problem)
          report(field, problem.message, {
            severity: isSample ? 'error' : 'warning',
            fixes: changeTo(field, problem.meant),
          });
      }
    }
  },
};

const invalidDriverSchema: Rule = {
  name: 'invalid-driver-schema',
  severity: 'error',
  manual: {
    summary: 'A mistake in a driver schema: a `*.kubefit-driver.yaml`, or a file that the `drivers` setting names.',
    details: 'See [the driver schema format](drivers.md).',
    example: 'formatVersion: 1\ndriver: cards.example.org\nattributes:\n  model: { type: text }\n',
    files: { '.kubefit.yaml': 'drivers: [main.yaml]\n' },
  },
  checkDocument(document, context) {
    const { scope, report } = context;
    if (!scope.isDriverSchema(document.file) || document.file === scope.config.file) return;
    if (reportSyntax(document, context) || document.root.isUnset) return;
    for (const { path, message, ...options } of driverSchemaIn(document, scope).problems)
      report(document.root.at(...path), message, options);
  },
};

export const configRules: readonly Rule[] = [invalidConfig, invalidDriverSchema];
