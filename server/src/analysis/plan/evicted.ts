import { groupBy, itemAt } from '../../base/collections';
import type { ResidentPod } from '../../devices/inventoryModel';
import { controllerOf } from '../../devices/inventoryNodes';
import { Field } from '../../kube/field';
import { entriesOf, type ValueMap } from '../../kube/value';
import type { KubeObject } from '../../manifest/objects';
import { claimsIn } from '../../scheduler/workload';
import type { Scope } from '../../workspace/scope';
import { Unknown } from '../unknown';
import { type Member, memberOf } from './members';

/** A DaemonSet's pod, and one that the kubelet runs from a file, go with their node. */
export function needsAnotherNode({ owner, isTerminating }: ResidentPod): boolean {
  return !isTerminating && owner?.kind !== 'DaemonSet' && owner?.kind !== 'Node';
}

/** The pod as its controller would make it again. Its status leads to the claims that were made for it. */
function remade(object: KubeObject, withStatus: boolean): KubeObject {
  const { status = null, spec, ...rest } = entriesOf(object.root.value);
  const unbound = Object.entries(entriesOf(spec)).filter(([key]) => key !== 'nodeName' && key !== 'schedulingGroup');
  const value: ValueMap = { ...rest, spec: Object.fromEntries(unbound), ...(withStatus && { status }) };
  return { ...object, root: new Field(value) };
}

/** From the templates that it names. Failing those, from its own claims, unless the inventory has dropped their specs. */
function asMadeAgain(object: KubeObject, scope: Scope): Member | undefined {
  return scope.memoFor(object, 'evicted', () => {
    const fresh = memberOf(remade(object, false), scope);
    if (!(fresh?.subject.workload instanceof Unknown)) return fresh;
    const own = memberOf(remade(object, true), scope);
    const claims = claimsIn({ pods: own?.pods ?? [], wanted: 1 });
    return claims.length > 0 && claims.every(({ requests }) => requests.length > 0) ? own : fresh;
  });
}

/** The pods of one controller that ask for the same are one workload. */
export function evictedMembers(pods: readonly ResidentPod[], scope: Scope): Member[] {
  const alike = groupBy(pods.filter(needsAnotherNode), (pod) => {
    const { namespace, owner, requests, templateNames, nodeSelector, nodeAffinity, claimNames } = pod;
    const named = claimNames.size > templateNames.length ? [...claimNames].filter(([entry]) => entry) : [];
    const asked = [[...requests], templateNames, named, [...nodeSelector], nodeAffinity];
    return owner ? JSON.stringify([namespace, owner, asked]) : pod;
  });
  return [...alike.values()].flatMap((same) => {
    const pod = itemAt(same, 0);
    const object = pod.origin as KubeObject;
    const member = asMadeAgain(object, scope.of(object));
    const { kind, name } = controllerOf(pod) ?? { kind: 'Pod', name: pod.name };
    const isSpreadByDefault = ['ReplicaSet', 'StatefulSet', 'ReplicationController'].includes(pod.owner?.kind ?? '');
    const copies = member?.pods.map((one) => ({ ...one, pod: { ...one.pod, isSpreadByDefault }, count: same.length }));
    if (!member || !copies) return [];
    const subject = { ...member.subject, object, wanted: same.length };
    return { ...member, subject, kind, name, namespace: pod.namespace, pods: copies, isEvicted: true };
  });
}
