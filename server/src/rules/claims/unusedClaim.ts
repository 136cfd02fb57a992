import { deviceClassNamed, driverCatalog } from '../../analysis/inventory';
import { alternativesOf, requestsOf } from '../../kube/claims';
import type { Field } from '../../kube/field';
import { containersOf, POD_KINDS, podsOf } from '../../kube/podSpecs';
import type { ValueMap } from '../../kube/value';
import type { Fix } from '../../manifest/edit/fix';
import { isDumped, type KubeObject } from '../../manifest/objects';
import { isFinal } from '../../workspace/certainty';
import { claimsOf, type PodClaim } from '../../workspace/references';
import type { Scope } from '../../workspace/scope';
import { linkTo } from '../links';
import type { Rule, WorkspaceContext } from '../rule';
import { claimUses, readableCopies } from './requests';

/** A selector that starts by fixing the driver, with nothing that could undo that. */
const FIXES_DRIVER = /^\s*device\.driver\s*==\s*["']([^"']+)["']\s*(?:$|&&(?![^]*(?:\|\||\?)))/;

function goesToContainers(request: Field, scope: Scope): boolean {
  return alternativesOf(request).every((alternative) => {
    const name = alternative.get('deviceClassName').string;
    const deviceClass = name === undefined ? undefined : deviceClassNamed(scope, name);
    const drivers = [
      deviceClass?.driver,
      ...(deviceClass?.selectors ?? []).map((text) => FIXES_DRIVER.exec(text)?.[1]),
    ];
    return drivers.some((driver) => driver && driverCatalog(scope).forDriver(driver)?.deliversTo === 'containers');
  });
}

function useIn(spec: Field, value: ValueMap): Fix[] {
  const containers = spec.get('containers').items();
  return containers.map((container) => ({
    title: `Use it in container \`${container.get('name').string ?? container.key}\``,
    safety: containers.length === 1 ? 'unsafe' : 'on-request',
    edits: [{ op: 'append', path: container.at('resources', 'claims').path, value }],
  }));
}

/** False if a template or an error in the containers leaves open which claims they use. */
function usesAreKnown(spec: Field, { hasError }: WorkspaceContext): boolean {
  const declared = spec.select('resourceClaims', '*', 'name').map(({ string }) => string);
  const lists = ['containers', 'initContainers'].map((key) => spec.get(key));
  const containers = containersOf(spec);
  const isClear = (container: Field): boolean =>
    !container.at('resources', 'claims').isUnknown &&
    !['resources', 'claims', 'resourceClaims', 'resource'].some((key) => hasError(container.get(key)));
  return (
    containers.length > 0 &&
    !lists.some(({ isUnknown }) => isUnknown) &&
    !hasError(spec.get('resources')) &&
    containers.every(isClear) &&
    claimUses(spec).every((use) => use.get('name').string && declared.includes(use.get('name').string))
  );
}

function checkClaim(object: KubeObject, spec: Field, claim: PodClaim, { scope, report }: WorkspaceContext): void {
  const { entry, reference, sharedBy } = claim;
  const [field, target] = [entry.get('name'), reference?.target];
  const name = field.string;
  if (!name || !target) return;
  const uses = claimUses(spec).filter((use) => use.get('name').string === name);
  if (uses.some((use) => !use.get('request').string)) return;
  const used = uses.map((use) => use.get('request').string);
  const idle = (copy: KubeObject): Field[] =>
    requestsOf(copy).filter(
      (request) => !used.includes(request.get('name').string) && goesToContainers(request, scope),
    );
  const copies = readableCopies(object, reference, scope);
  const wasted = copies.length > 0 && copies.every((copy) => idle(copy).length > 0);

  if (uses.length === 0) {
    if (!wasted && target.kind !== 'ComputeDomain') return;
    report(
      field,
      `No container uses claim \`${name}\`, so its devices are allocated and reach none. List it in a container's \`resources.claims\`.`,
      { related: [linkTo(target, `${target.kind} \`${target.name}\``)], fixes: useIn(spec, { name }) },
    );
    return;
  }
  // Other pods may use the rest of a shared claim, and a misspelled request has its own finding.
  const names = requestsOf(target).map((request) => request.get('name').string);
  if (!wasted || sharedBy || target.kind !== 'ResourceClaimTemplate' || !used.every((use) => names.includes(use)))
    return;
  for (const request of idle(target).map((unused) => unused.get('name'))) {
    report(
      field,
      `No container uses request \`${request.string}\` of claim \`${name}\`, so its devices are allocated and reach none.`,
      {
        related: [linkTo(target, 'The request', request)],
        fixes: useIn(spec, { name, request: request.string ?? '' }),
      },
    );
  }
}

export const unusedClaim: Rule = {
  name: 'unused-claim',
  severity: 'warning',
  kinds: POD_KINDS,
  foreign: true,
  manual: {
    summary: 'A claim, or a request of a per-pod claim, that no container uses.',
    details:
      'The pod holds the devices and its containers do not see them. Reported only for drivers whose [schema](drivers.md) has `deliversTo: containers`, as the bundled GPU, accelerator and CPU drivers do. Network drivers attach devices to the whole pod.',
    example: `
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: { name: one-gpu }
      spec:
        spec:
          devices:
            requests:
              - name: gpu
                exactly: { deviceClassName: gpu.nvidia.com }
      ---
      apiVersion: v1
      kind: Pod
      metadata: { name: train }
      spec:
        resourceClaims:
          - name: gpu
            resourceClaimTemplateName: one-gpu
        containers:
          - name: train
            image: train
      `,
  },
  checkInWorkspace(object, context) {
    for (const pod of podsOf(object)) {
      if (!pod.spec.has('resourceClaims') || isDumped(object) || !isFinal(object, context.scope)) continue;
      if (pod.isPartial || !usesAreKnown(pod.spec, context)) continue;
      for (const claim of claimsOf(object, pod, context.scope)) {
        if (!context.hasError(claim.entry)) checkClaim(object, pod.spec, claim, context);
      }
    }
  },
};
