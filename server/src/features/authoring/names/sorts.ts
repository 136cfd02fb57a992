import { RESOURCE_GROUP } from '../../../kube/claims';
import { dnsLabel, dnsSubdomain, type Syntax } from '../../../kube/names';
import { SCHEDULING_GROUP } from '../../../workspace/references';

/** What a name stands for. */
export interface Sort {
  /** An object's kind, or words for a part of one. */
  readonly title: string;
  /** Only for objects. */
  readonly group?: string;
  /** Absent where we do not know every field that can hold such a name, so that a rename would leave some behind. */
  readonly syntax?: Syntax;
}

export const DEVICE_CLASS: Sort = { title: 'DeviceClass', group: RESOURCE_GROUP, syntax: dnsSubdomain };
export const CLAIM: Sort = { title: 'ResourceClaim', group: RESOURCE_GROUP, syntax: dnsSubdomain };
export const CLAIM_TEMPLATE: Sort = { title: 'ResourceClaimTemplate', group: RESOURCE_GROUP, syntax: dnsSubdomain };
export const POD_GROUP: Sort = { title: 'PodGroup', group: SCHEDULING_GROUP, syntax: dnsSubdomain };
export const WORKLOAD: Sort = { title: 'Workload', group: SCHEDULING_GROUP, syntax: dnsSubdomain };

export const CONFIG_MAP: Sort = { title: 'ConfigMap', group: '' };
export const SECRET: Sort = { title: 'Secret', group: '' };
export const VOLUME_CLAIM: Sort = { title: 'PersistentVolumeClaim', group: '' };
export const SERVICE_ACCOUNT: Sort = { title: 'ServiceAccount', group: '' };
export const PRIORITY_CLASS: Sort = { title: 'PriorityClass', group: SCHEDULING_GROUP };
export const RUNTIME_CLASS: Sort = { title: 'RuntimeClass', group: 'node.k8s.io' };

export const REQUEST: Sort = { title: 'request', syntax: dnsLabel };
export const ALTERNATIVE: Sort = { title: 'alternative', syntax: dnsLabel };
export const CLAIM_ENTRY: Sort = { title: 'claim entry', syntax: dnsLabel };
export const VOLUME: Sort = { title: 'volume', syntax: dnsLabel };
export const GROUP_TEMPLATE: Sort = { title: 'pod group template', syntax: dnsLabel };
export const COUNTER_SET: Sort = { title: 'counter set', syntax: dnsLabel };

export const OBJECT_SORTS: readonly Sort[] = [
  DEVICE_CLASS,
  CLAIM,
  CLAIM_TEMPLATE,
  POD_GROUP,
  WORKLOAD,
  CONFIG_MAP,
  SECRET,
  VOLUME_CLAIM,
  SERVICE_ACCOUNT,
  PRIORITY_CLASS,
  RUNTIME_CLASS,
];

export function sortOf({ group, kind }: { readonly group: string; readonly kind: string }): Sort | undefined {
  return OBJECT_SORTS.find((sort) => sort.group === group && sort.title === kind);
}
