import { pathSegment } from '../../../kube/names';
import type { TypeChecks } from '../checker';
import { isGiven } from '../presence';
import { code } from '../wording';

/** The field that describes each type of metric. */
const SOURCES = new Map([
  ['Resource', 'resource'],
  ['ContainerResource', 'containerResource'],
  ['Pods', 'pods'],
  ['Object', 'object'],
  ['External', 'external'],
]);

export const autoscalerChecks: TypeChecks = {
  'autoscaling.HorizontalPodAutoscaler': (autoscaler, c) => c.required(autoscaler.get('spec')),
  'autoscaling.HorizontalPodAutoscalerSpec'(spec, c) {
    const [min, max, target] = [spec.get('minReplicas'), spec.get('maxReplicas'), spec.get('scaleTargetRef')];
    if (c.required(target)) for (const key of ['kind', 'name']) c.required(target.get(key), pathSegment);
    const version = target.get('apiVersion');
    if (
      isGiven(target.get('kind')) &&
      target.get('kind').value !== 'ReplicationController' &&
      c.required(version) &&
      !version.string?.includes('/')
    )
      c.clash(version, target.get('kind'), '`apiVersion` must name a group, as `apps/v1` does.');
    c.range(min, 0);
    c.requiredRange(max, 1);
    if ((min.number ?? 0) > (max.number ?? Infinity)) c.clash(max, min, '`maxReplicas` is below `minReplicas`.');
  },
  'autoscaling.MetricSpec'(metric, c) {
    const type = metric.get('type');
    c.requiredOneOf(type, [...SOURCES.keys()]);
    const source = SOURCES.get(type.string ?? '');
    if (source && metric.get(source).isUnset)
      c.missing(metric.get(source), `A metric of type ${code(type.string ?? '')} needs ${code(source)}.`);
    c.atMostOne(metric, [...SOURCES.values()]);
  },
  'autoscaling.ResourceMetricSource'(source, c) {
    c.required(source.get('name'));
    if (c.required(source.get('target')))
      c.exactlyOne(source.get('target'), ['averageUtilization', 'averageValue'], isGiven);
  },
  'autoscaling.MetricTarget'(target, c) {
    c.requiredOneOf(target.get('type'), ['Utilization', 'AverageValue', 'Value']);
    c.range(target.get('averageUtilization'), 1);
  },
};
