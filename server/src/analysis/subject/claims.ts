import { type Claim, readClaim } from '../../allocator/claim';
import { RESOURCE_VERSIONS } from '../../devices/inventory';
import { claimSpecOf, RESOURCE_GROUP } from '../../kube/claims';
import type { Field } from '../../kube/field';
import { Unreadable } from '../../kube/strictFields';
import type { KubeObject } from '../../manifest/objects';
import { type ClaimReference, findNamed, templateNameOf } from '../../workspace/references';
import type { Scope } from '../../workspace/scope';
import { gatesOf } from '../inventory/gates';
import { Unknown } from '../unknown';
import { withDriverRules } from './driverRules';
import type { ClaimOrigin } from './subject';

/** The class of the template that NVIDIA's controller makes for a ComputeDomain. */
const CHANNEL_CLASS = 'compute-domain-default-channel.nvidia.com';

export function unreadable(object: KubeObject, cause: Unreadable): Unknown {
  return new Unknown({ kind: 'unreadable', object, unreadable: cause });
}

/** A template or a syntax error hides some of its fields, or else the API server would refuse it. */
export function doubtAbout(object: KubeObject, scope: Scope): Unknown | undefined {
  if (!scope.isWhole(object)) return new Unknown({ kind: 'unfinished', object });
  return scope.isRefused(object) ? new Unknown({ kind: 'refused', object }) : undefined;
}

function channelClaim(object: KubeObject): Claim | Unknown {
  const spec = { devices: { requests: [{ name: 'channel', exactly: { deviceClassName: CHANNEL_CLASS } }] } };
  const origin: ClaimOrigin = { object, spec: undefined };
  const claim = readClaim(spec, 'resource.k8s.io/v1', { name: templateNameOf(object).string ?? '', origin });
  return claim instanceof Unreadable ? unreadable(object, claim) : claim;
}

/** The same `Claim` for as long as the object's text is unchanged. */
export function claimIn(object: KubeObject, scope: Scope): Claim | Unknown {
  return scope.memoFor(object, 'claim', () => {
    if (object.kind === 'ComputeDomain') return channelClaim(object);
    if (!RESOURCE_VERSIONS.includes(object.apiVersion)) return new Unknown({ kind: 'unserved', object });
    if (!scope.isWhole(object)) return new Unknown({ kind: 'unfinished', object });
    const spec = claimSpecOf(object);
    const origin: ClaimOrigin = { object, spec };
    const claim = readClaim(spec.value ?? null, object.apiVersion, { name: object.name ?? '', origin }, gatesOf(scope));
    return claim instanceof Unreadable
      ? unreadable(object, claim)
      : (doubtAbout(object, scope) ?? withDriverRules(claim, spec, scope));
  });
}

/** In the output of an overlay, the name that a claim or template of its bases has got. */
function renamedTo(kind: string, name: string, scope: Scope): string | undefined {
  const isOfKind = (object: KubeObject): boolean => object.group === RESOURCE_GROUP && object.kind === kind;
  const bases = [...(scope.release?.manifests ?? [])].filter((path) => scope.kustomizations.roleOf(path).isBuilt);
  const written = bases
    .flatMap((path) => scope.fileAt(path)?.objects.filter(isOfKind) ?? [])
    .map((object) => object.name);
  const built = written.includes(name) ? scope.fileAt(scope.file)?.objects.filter(isOfKind) : undefined;
  return built?.find((object) => object.name?.includes(name) && !written.includes(object.name))?.name;
}

export function claimBehind({ kind, name, target }: ClaimReference, scope: Scope): Claim | Unknown {
  if (target) return claimIn(target, scope.of(target));
  const now = renamedTo(kind, name, scope);
  if (now !== undefined) return new Unknown({ kind: 'renamed-claim', claimKind: kind, name, now });
  const [namesake] = scope.named(RESOURCE_GROUP, kind, name);
  return new Unknown({ kind: 'no-claim', claimKind: kind, name, namespace: namesake && scope.namespaceOf(namesake) });
}

/** The claim that a Pod's status names for an item of its `resourceClaims`. It outlives a change to the template. */
export function claimMadeFor(pod: KubeObject, entry: Field, scope: Scope): Claim | Unknown | undefined {
  const statuses = pod.kind === 'Pod' ? pod.root.select('status', 'resourceClaimStatuses', '*') : [];
  const status = statuses.find((one) => one.get('name').value === entry.get('name').value);
  const name = status?.get('resourceClaimName').string;
  const made = name ? findNamed(pod, RESOURCE_GROUP, 'ResourceClaim', name, scope) : undefined;
  return made && claimIn(made, scope.of(made));
}
