import { code } from '../../../base/words';
import { dnsLabel, labelValue, qualifiedName } from '../../../kube/names';
import { checkNetwork } from '../addresses';
import type { TypeChecks } from '../checker';
import { checkLabels } from '../labels';
import { checkAmounts } from '../pods/resources';
import { isBlank } from '../presence';

export const nodeChecks: TypeChecks = {
  'core.Node'(node, c) {
    const taints = node.at('spec', 'taints').items();
    for (const taint of taints) {
      c.required(taint.get('key'), qualifiedName);
      c.name(taint.get('value'), labelValue);
      c.required(taint.get('effect'));
    }
    c.unique(taints, (taint) => {
      const [key, effect] = [taint.get('key').string, taint.get('effect').string];
      return key && effect ? `The taint ${code(`${key}:${effect}`)}` : undefined;
    });
    if (!isBlank(node.at('spec', 'podCIDR'))) checkNetwork(node.at('spec', 'podCIDR'), c);
  },
  'core.NodePodPreemptionPolicy'(policy, c) {
    const owners = policy.get('disableResizePreemption');
    c.atMost(owners, 20);
    c.unique(owners.items());
    for (const owner of owners.items()) c.name(owner, qualifiedName);
  },
  'node.RuntimeClass'(runtime, c) {
    c.required(runtime.get('handler'), dnsLabel);
    checkAmounts(runtime.at('overhead', 'podFixed'), false, c);
    checkLabels(runtime.at('scheduling', 'nodeSelector'), c);
  },
};
