import type { Field } from '../../../kube/field';
import type { Rewrite } from '../rewrite';
import type { Convert } from './conversion';

export const METRIC_SOURCES = ['resource', 'containerResource', 'pods', 'object', 'external'];

/** The first that is set decides the target's type. */
const TARGETS = [
  { old: 'targetAverageUtilization', key: 'averageUtilization', type: 'Utilization' },
  { old: 'targetAverageValue', key: 'averageValue', type: 'AverageValue' },
  { old: 'averageValue', key: 'averageValue', type: 'AverageValue' },
  { old: 'targetValue', key: 'value', type: 'Value' },
];

export const OLD_METRIC_FIELDS = ['metricName', 'metricSelector', 'selector', ...TARGETS.map(({ old }) => old)];

export function convertMetric(rewrite: Rewrite, source: Field): Rewrite {
  if (source.key === 'object' && source.get('target').has('kind'))
    rewrite.rename(source.get('target'), 'describedObject');
  rewrite.move(source.get('metricName'), source.at('metric', 'name'));
  for (const key of ['selector', 'metricSelector']) rewrite.move(source.get(key), source.at('metric', 'selector'));
  // v2beta1 required a `targetValue` even beside an average. v2 refuses the zero that stood in for it.
  const value = source.get('targetValue');
  const isFiller = source.has('averageValue') && (value.number === 0 || value.string === '0');
  if (isFiller) rewrite.remove(value);
  const targets = TARGETS.filter(({ old }) => source.has(old) && !(isFiller && old === value.key));
  if (targets[0]) rewrite.set(source.at('target', 'type'), targets[0].type);
  for (const { old, key } of targets) rewrite.move(source.get(old), source.at('target', key));
  return rewrite;
}

export const convertAutoscaler: Convert = (rewrite, { root }) => {
  for (const key of METRIC_SOURCES)
    for (const source of rewrite.maps(root, 'spec', 'metrics', '*', key)) convertMetric(rewrite, source);
  // The controller writes these, and in the old shape they would not decode.
  rewrite.remove(root.at('status', 'currentMetrics'));
};
