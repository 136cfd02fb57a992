import { dnsLabel, dnsSubdomain, driverName, labelValue, poolName, qualifiedName } from '../../../kube/names';
import type { TypeChecks } from '../checker';
import { checkTolerationValue } from '../pods/scheduling';

export const taintChecks: TypeChecks = {
  'resource.DeviceTaint'(taint, c) {
    c.required(taint.get('key'), qualifiedName);
    c.name(taint.get('value'), labelValue);
    c.requiredOneOf(taint.get('effect'), c.target.release.behaviour.deviceTaintEffects);
  },
  'resource.DeviceToleration': checkTolerationValue,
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
