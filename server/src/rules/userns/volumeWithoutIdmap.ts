import type { Field } from '../../kube/field';
import { containersOf, POD_KINDS, podsOf } from '../../kube/podSpecs';
import { hasUserNamespace } from '../../kube/userNamespaces';
import type { Related } from '../../manifest/mark';
import type { KubeObject } from '../../manifest/objects';
import { copiesOf, isFinal, isNearby } from '../../workspace/certainty';
import type { Scope } from '../../workspace/scope';
import { linkTo } from '../links';
import type { Rule } from '../rule';
import { fileSystemWithoutIdmap } from './storageDrivers';

/** The kernel's own file systems, less the tmpfs and hugetlbfs that are mounted below /dev. */
const KERNEL_PATH = /^\/(proc|sys|dev(?!\/(?:shm|hugepages)))(?:\/|$)/;
const KERNEL_FILE_SYSTEMS: Readonly<Record<string, string>> = { proc: 'procfs', sys: 'sysfs', dev: 'devtmpfs' };

/** A file system without idmapped mounts, and the field that shows it. */
interface Evidence extends Omit<Related, 'message'> {
  readonly fileSystem: string;
}

/** `field` names a CSI driver or a provisioner. */
function inDriver(object: KubeObject, field: Field): Evidence | undefined {
  const fileSystem = fileSystemWithoutIdmap(field.string ?? '');
  return fileSystem ? { object, field, fileSystem } : undefined;
}

/** For a pod's volume or a PersistentVolume's spec. */
function inSource(object: KubeObject, source: Field): Evidence | undefined {
  const [nfs, driver, path] = [source.get('nfs'), source.at('csi', 'driver'), source.at('hostPath', 'path')];
  if (nfs.isSet) return { object, field: nfs, fileSystem: 'NFS' };
  if (driver.isSet) return inDriver(object, driver);
  const fileSystem = KERNEL_FILE_SYSTEMS[KERNEL_PATH.exec(path.string ?? '')?.[1] ?? ''];
  return fileSystem ? { object, field: path, fileSystem } : undefined;
}

/** The evidence in a named object, if every copy that could be meant has some. */
function inNamed(
  owner: KubeObject,
  [group, kind, name]: readonly [string, string, string | undefined],
  scope: Scope,
  examine: (object: KubeObject) => Evidence | undefined,
): Evidence | undefined {
  const copies = name ? copiesOf(owner, { group, kind, name }, scope) : [];
  // A claim is applied with its pod; volumes and classes belong to the cluster.
  const isMeant = (copy: KubeObject): boolean => kind !== 'PersistentVolumeClaim' || isNearby(owner, copy);
  const found = copies.map((copy) => (isMeant(copy) && isFinal(copy, scope) ? examine(copy) : undefined));
  return found.every(Boolean) ? found[0] : undefined;
}

function inClaimSpec(owner: KubeObject, spec: Field, scope: Scope): Evidence | undefined {
  return (
    inNamed(owner, ['', 'PersistentVolume', spec.get('volumeName').string], scope, (volume) =>
      inSource(volume, volume.root.get('spec')),
    ) ??
    inNamed(owner, ['storage.k8s.io', 'StorageClass', spec.get('storageClassName').string], scope, (object) =>
      inDriver(object, object.root.get('provisioner')),
    )
  );
}

/** The field to report on, and why. */
function examine(object: KubeObject, volume: Field, scope: Scope): [Field, Evidence | undefined] {
  const direct = inSource(object, volume);
  if (direct) return [direct.field, direct];
  const claimName = volume.at('persistentVolumeClaim', 'claimName');
  if (claimName.isSet) {
    const inClaim = (claim: KubeObject): Evidence | undefined => inClaimSpec(claim, claim.root.get('spec'), scope);
    return [claimName, inNamed(object, ['', 'PersistentVolumeClaim', claimName.string], scope, inClaim)];
  }
  const spec = volume.has('ephemeral') ? volume.at('ephemeral', 'volumeClaimTemplate', 'spec') : volume.get('spec');
  return [spec.get('storageClassName'), inClaimSpec(object, spec, scope)];
}

/** The mounted volumes that keep a pod with a user namespace from starting. */
export function volumesWithoutIdmap(
  object: KubeObject,
  spec: Field,
  scope: Scope,
): { name: string; field: Field; evidence: Evidence }[] {
  const mounted = containersOf(spec).flatMap((container) => container.select('volumeMounts', '*', 'name'));
  const volumes = [...spec.get('volumes').items(), ...object.root.select('spec', 'volumeClaimTemplates', '*')];
  return volumes.flatMap((volume) => {
    const name = volume.get('name').string ?? volume.at('metadata', 'name').string;
    if (!name || !mounted.some(({ string }) => string === name)) return [];
    const [field, evidence] = examine(object, volume, scope);
    return evidence ? [{ name, field, evidence }] : [];
  });
}

export const volumeWithoutIdmap: Rule = {
  name: 'volume-without-idmap',
  severity: 'warning',
  kinds: POD_KINDS,
  foreign: true,
  manual: {
    summary: 'A pod with a user namespace mounts a file system that has no idmapped mounts.',
    details:
      'The container fails to start. Reported for NFS and [some storage drivers](drivers.md#storage-drivers), also behind a claim, volume or storage class in view, and for host paths under `/proc`, `/sys` and `/dev`. Other file systems depend on the kernel and are not judged.',
    example: `
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        hostUsers: false
        containers:
          - name: web
            image: web
            volumeMounts: [{ name: data, mountPath: /data }]
        volumes:
          - name: data
            nfs: { server: files.example.org, path: /data }
      `,
  },
  checkInWorkspace(object, { scope, report }) {
    for (const { spec } of podsOf(object)) {
      if (!hasUserNamespace(spec)) continue;
      for (const { name, field, evidence } of volumesWithoutIdmap(object, spec, scope)) {
        const source =
          evidence.object === object ? [] : [linkTo(evidence.object, `On ${evidence.fileSystem}`, evidence.field)];
        report(
          field,
          `Volume \`${name}\` is on ${evidence.fileSystem}, which has no idmapped mounts, so a container in a user namespace cannot start with it. Use another volume, or drop \`hostUsers: false\`.`,
          { related: [...source, linkTo(object, 'The user namespace', spec.get('hostUsers'))] },
        );
      }
    }
  },
};
