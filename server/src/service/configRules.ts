import { folderOf, resolvePath } from '../base/paths';
import { readDriverSchema } from '../devices/readDriverSchema';
import type { Field } from '../kube/field';
import type { ManifestDocument } from '../manifest/document';
import { RULES } from '../rules/registry';
import type { Rule, WorkspaceContext } from '../rules/rule';
import { Baseline, describeProblem, readBaseline } from './baseline';
import { patternProblem } from './exclusion';
import { missingRenderPaths } from './renderSetting';
import { apiVersionProblem, gateProblem, sourceProblem } from './settingChecks';
import { readSettings } from './settings';

// These rules judge Kubefit's own files. They live here because valid settings depend on the list of all rules.

function reportSyntax(document: ManifestDocument, { report }: WorkspaceContext): boolean {
  for (const problem of document.problems)
    report(document.root, problem.message, { inSource: problem, covers: [document.root] });
  return document.brokenAt !== undefined;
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
    for (const { field, message, on } of readSettings(root, [...configRules, ...RULES]).problems)
      report(field, message, { on });
    const reportIf = (field: Field, message: string | undefined, on: 'key' | 'value'): void => {
      if (message) report(field, message, { on });
    };
    for (const [name, field] of root.get('featureGates').entries()) {
      if (field.boolean !== undefined) reportIf(field, gateProblem(scope, name, field.boolean), 'key');
    }
    for (const [name, field] of root.get('runtimeConfig').entries())
      reportIf(field, apiVersionProblem(scope, name), 'key');
    const named = root.get('baseline');
    if (named.string) {
      const baseline = readBaseline(scope, resolvePath(folderOf(document.file) ?? '/', named.string));
      // Nothing is hidden meanwhile, and the other settings hold.
      if (!(baseline instanceof Baseline))
        report(named, describeProblem(named.string, baseline), { severity: 'warning' });
    }
    for (const [field, message] of missingRenderPaths(root.get('render'), scope)) report(field, message);
    for (const field of [root.get('exclude'), ...root.get('exclude').items()])
      reportIf(field, field.string && patternProblem(field.string), 'value');
    for (const list of [root.get('inventory'), root.get('drivers'), root.get('crds')]) {
      for (const field of [list, ...list.items()]) {
        const entry = field.string;
        if (!entry) continue;
        const isSample = entry.startsWith('sample:');
        const problem = sourceProblem(scope, isSample ? entry : resolvePath(folderOf(document.file) ?? '/', entry));
        // An imported inventory is often kept out of git, and so absent from a fresh checkout.
        if (problem) report(field, problem, { severity: isSample ? 'error' : 'warning' });
      }
    }
  },
};

const invalidDriverSchema: Rule = {
  name: 'invalid-driver-schema',
  severity: 'error',
  manual: {
    summary: 'A mistake in a file that the `drivers` setting names.',
    details: 'See [the driver schema format](drivers.md).',
    example: 'formatVersion: 1\ndriver: cards.example.org\nattributes:\n  model: { type: text }\n',
    files: { '.kubefit.yaml': 'drivers: [main.yaml]\n' },
  },
  checkDocument(document, context) {
    const { scope, report } = context;
    if (scope.config.drivers.length === 0 || document.root.isUnset || document.file === scope.config.file) return;
    const listed = scope.config.drivers.some((entry) =>
      scope.filesMatching(entry).some(({ path }) => path === document.file),
    );
    if (!listed || reportSyntax(document, context)) return;
    for (const { path, message } of readDriverSchema(document.root.value).problems)
      report(document.root.at(...path), message);
  },
};

export const configRules: readonly Rule[] = [invalidConfig, invalidDriverSchema];
