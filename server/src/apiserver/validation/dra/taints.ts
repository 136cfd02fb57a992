import { dnsLabel, dnsSubdomain, driverName, labelValue, poolName, qualifiedName } from '../../../kube/names';
import type { TypeChecks } from '../checker';
import { checkTolerationValue } from '../pods/scheduling';
import { isGiven } from '../presence';

export const taintChecks: TypeChecks = {
  'resource.DeviceTaint'(taint, c) {
    c.required(taint.get('key'), qualifiedName);
    c.name(taint.get('value'), labelValue);
    c.requiredOneOf(taint.get('effect'), c.target.release.behaviour.deviceTaintEffects);
  },
  'resource.DeviceToleration'(toleration, c) {
    const [operator, effect] = [toleration.get('operator'), toleration.get('effect')];
    if (isGiven(operator)) c.oneOf(operator, ['Equal', 'Exists']);
    if (c.isTakenOver || isGiven(effect)) c.requiredOneOf(effect, c.target.release.behaviour.deviceTaintEffects);
    checkTolerationValue(toleration, c);
  },
  'resource.DeviceTaintRule': (rule, c) => c.required(rule.get('spec')),
  'resource.DeviceTaintRuleSpec': (spec, c) => c.required(spec.get('taint')),
  'resource.DeviceTaintSelector'(selector, c) {
    c.name(selector.get('deviceClassName'), dnsSubdomain);
    c.atMost(selector.get('selectors'), 32);
    c.name(selector.get('driver'), driverName);
    c.name(selector.get('pool'), poolName);
    c.name(selector.get('device'), dnsLabel);
  },
};
