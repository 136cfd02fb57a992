import { MAX_DEVICES_PER_CLAIM } from '../../allocator/problem';
import { classesLikePlugins } from '../../analysis/inventory/classes';
import { RESOURCE_GROUP } from '../../kube/claims';
import type { Field } from '../../kube/field';
import { extendedAmountsOf } from '../../kube/pod/admission';
import { isExtendedResource } from '../../kube/pod/resources';
import { NANOS_PER_UNIT, quantityOf } from '../../kube/quantity';
import { attempt } from '../../kube/strictFields';
import { isTolerated, readToleration, type Taint, tolerationFor } from '../../kube/taints';
import type { ValueMap } from '../../kube/value';
import type { Fix } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import { freeName } from '../../rules/migrations/freeName';
import { metadataBeside } from '../../rules/migrations/gangObjects';
import { Rewrite } from '../../rules/migrations/rewrite';
import { findNamed } from '../../workspace/references';
import type { Scope } from '../../workspace/scope';
import type { Cursor } from '../provider';
import { inOtherParts, wholeOf } from './inPatch';
import { isWithin, offer, podAt } from './offer';

export function claimFromLimit(cursor: Cursor): Fix[] {
  const spec = podAt(cursor)?.spec;
  const { object, scope } = cursor;
  if (!object || !spec) return [];
  const amounts = extendedAmountsOf(spec).filter(({ parent }) => parent?.key === 'limits');
  const near = amounts.filter((amount) => isWithin(cursor, amount.parent?.parent?.parent));
  const groups = sharersOf(amounts).filter((group) => near.length === 0 || group.some((one) => near.includes(one)));
  return groups.flatMap((group) => toClaim(object, spec, group, scope));
}

/** An init container that ends hands its devices on to a container, so the two need one claim and not two. */
function sharersOf(amounts: readonly Field[]): Field[][] {
  const handsOn = (amount: Field): boolean => {
    const container = amount.parent?.parent?.parent;
    return container?.parent?.key === 'initContainers' && container.get('restartPolicy').string !== 'Always';
  };
  const groups = amounts.filter((amount) => !handsOn(amount)).map((amount) => [amount]);
  for (const amount of amounts.filter(handsOn)) {
    const group = groups.find(([first]) => first?.key === amount.key && countOf(first) === countOf(amount));
    if (group) group.push(amount);
    else groups.push([amount]);
  }
  return groups;
}

function countOf(limit: Field | undefined): number {
  return Number(quantityOf(limit?.value)?.nanos ?? 0n) / Number(NANOS_PER_UNIT);
}

function requestFor(resource: string, scope: Scope): ValueMap | undefined {
  const profile = /^nvidia\.com\/mig-([\w.+-]+)$/.exec(resource)?.[1];
  const own = scope
    .all(RESOURCE_GROUP, 'DeviceClass')
    .find(({ root }) => root.at('spec', 'extendedResourceName').string === resource);
  if (profile && !own) {
    const expression = `device.attributes["gpu.nvidia.com"].profile == "${profile}"`;
    return { deviceClassName: 'mig.nvidia.com', selectors: [{ cel: { expression } }] };
  }
  const deviceClassName =
    own?.name ??
    /^deviceclass\.resource\.kubernetes\.io\/(.+)/.exec(resource)?.[1] ??
    classesLikePlugins(scope).find(({ extendedResourceName }) => extendedResourceName === resource)?.name;
  return deviceClassName === undefined ? undefined : { deviceClassName };
}

/** Managed clouds taint such nodes with the resource's name, and add a toleration only to pods that have the limit. */
function losesToleration(spec: Field, resource: string, scope: Scope): boolean {
  const written = attempt(() => spec.get('tolerations').items().map(readToleration));
  const isWritten =
    Array.isArray(written) &&
    isTolerated(
      taintFor(resource),
      written.filter(({ operator }) => operator === 'Exists'),
    );
  return !scope.target.profile.stock && isExtendedResource(resource) && !isWritten;
}

const taintFor = (key: string): Taint => ({ key, value: '', effect: 'NoSchedule' });

function toClaim(object: KubeObject, spec: Field, limits: readonly Field[], scope: Scope): Fix[] {
  const [limit] = limits;
  if (!limit) return [];
  const resource = String(limit.key);
  const resources = limit.parent?.parent;
  const container = resources?.parent?.get('name').string;
  const count = countOf(limit);
  const request =
    count >= 1 && count <= MAX_DEVICES_PER_CLAIM && Number.isInteger(count) ? requestFor(resource, scope) : undefined;
  if (!resources || !request) return [];

  const device = resource
    .replace(/.*\//, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-');
  const whole = wholeOf(object, scope);
  const entries = spec.get('resourceClaims');
  const taken = [entries, ...inOtherParts(object, entries, scope)].flatMap((each) => each.select('*', 'name'));
  const name = freeName(device, (wanted) => taken.some(({ string }) => string === wanted));
  const templateName = freeName(
    `${whole.name ?? container ?? 'pod'}-${name}`,
    (wanted) => findNamed(object, RESOURCE_GROUP, 'ResourceClaimTemplate', wanted, scope) !== undefined,
  );
  const template = {
    apiVersion: `${RESOURCE_GROUP}/v1`,
    kind: 'ResourceClaimTemplate',
    metadata: metadataBeside(whole, templateName),
    spec: { spec: { devices: { requests: [{ name: device, exactly: count > 1 ? { ...request, count } : request }] } } },
  };
  const rewrite = new Rewrite();
  const specs = [spec, ...inOtherParts(object, spec, scope)];
  if (specs.some((each) => each.get('nodeName').string))
    rewrite.lose('the pod then cannot start: `nodeName` bypasses the scheduler, which allocates claims');
  for (const holder of limits.flatMap(({ parent }) => parent?.parent ?? [])) {
    rewrite.add({ op: 'append', path: holder.get('claims').path, value: { name } });
    for (const amount of holder.select('*', resource)) rewrite.remove(amount).tidyAfter(amount);
    const request = holder.at('requests', resource);
    if (request.isUnset && inOtherParts(object, request, scope).length > 0) rewrite.set(request, null);
  }
  const tolerating = specs.find((each) => each.has('tolerations')) ?? spec;
  if (losesToleration(tolerating, resource, scope))
    rewrite
      .needs(spec.get('tolerations'))
      .add({ op: 'append', path: spec.get('tolerations').path, value: tolerationFor(taintFor(resource)) });
  rewrite.add(
    { op: 'append', path: entries.path, value: { name, resourceClaimTemplateName: templateName } },
    { op: 'add-document', value: template },
  );
  return offer(
    rewrite,
    `Turn \`${resource}: ${count}\`${container ? ` of \`${container}\`` : ''} into a claim template`,
  );
}
