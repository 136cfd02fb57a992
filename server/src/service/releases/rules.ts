import type { Rule } from '../../rules/rule';

// These have no check of their own: the service reports them from what Helm and Kustomize say.

const CHART = 'apiVersion: v2\nname: serve\nversion: 1.0.0\n';
const settings = (value: string): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: serve\ndata:\n  model: {{ ${value} }}\n`;

export const renderFailed: Rule = {
  name: 'render-failed',
  severity: 'error',
  hidesContent: true,
  manual: {
    summary: 'Helm or Kustomize refuses a chart or an overlay.',
    details: 'Reported only when releases are [rendered](rendering.md), at the place that the program names.',
    example: '',
    files: { 'Chart.yaml': CHART, 'templates/settings.yaml': settings('.Values.model | qoute') },
    helmSays: 'Error: parse error at (serve/templates/settings.yaml:6): function "qoute" not defined',
  },
};

export const renderNeedsValue: Rule = {
  name: 'render-needs-value',
  severity: 'information',
  hidesContent: true,
  manual: {
    summary: 'A chart asks for a value that the release does not give, so its output is not checked.',
    details: 'The fix gives the value under [`render`](rendering.md#releases), where only Kubefit reads it.',
    example: '',
    files: { 'Chart.yaml': CHART, 'templates/settings.yaml': settings('required "Name a model" .Values.model') },
    helmSays: 'Error: execution error at (serve/templates/settings.yaml:6:12): Name a model',
  },
};

export const renderingRules: readonly Rule[] = [renderFailed, renderNeedsValue];
