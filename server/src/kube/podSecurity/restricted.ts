import type { Field } from '../field';
import { containsUnknown, isMap, type Value } from '../value';
import {
  addedCapabilities,
  allowOnly,
  forbid,
  forbidValue,
  unconfined,
  unmaskedProc,
  within,
  type Control,
  type Shortfall,
  type Subject,
} from './control';

const VOLUME_TYPES = ['configMap', 'csi', 'downwardAPI', 'emptyDir', 'ephemeral', 'image', 'persistentVolumeClaim', 'projected', 'secret']; // prettier-ignore

/** The containers that leave a setting of their `securityContext` out. */
function lacking({ containers }: Subject, path: readonly string[], value: Value): Shortfall[] {
  const what = `\`${path.join('.')}: ${String(value)}\``;
  return containers.flatMap((container) => {
    const field = container.at('securityContext', ...path);
    return field.isUnset ? [{ kind: 'missing', field, what, container, value }] : [];
  });
}

/** The same for a setting that containers inherit from the pod. */
function lackingInPod(pod: Subject, path: readonly string[], value: Value): Shortfall[] {
  return pod.spec.at('securityContext', ...path).isUnset ? lacking(pod, path, value) : [];
}

function keptCapabilities(container: Field): Shortfall[] {
  const field = container.at('securityContext', 'capabilities', 'drop');
  const drop = field.value ?? [];
  if (!Array.isArray(drop) || drop.includes('ALL') || containsUnknown(drop)) return [];
  return [{ kind: 'missing-item', field, what: '`ALL` in `capabilities.drop`', container, value: 'ALL' }];
}

function otherVolumeTypes({ spec }: Subject): Shortfall[] {
  return spec.select('volumes', '*').flatMap((volume) => {
    if (VOLUME_TYPES.some((type) => !volume.get(type).isUnset)) return [];
    const sources = volume.children().filter(({ value }) => isMap(value));
    return sources.map((source) => forbid(source, `\`${source.key}\` volumes`));
  });
}

export const RESTRICTED: readonly Control[] = [
  {
    id: 'allowPrivilegeEscalation',
    since: 8,
    linuxOnly: true,
    find: (pod) => [
      ...forbidValue(within(pod.containers, 'securityContext', 'allowPrivilegeEscalation'), true, false),
      ...lacking(pod, ['allowPrivilegeEscalation'], false),
    ],
  },
  {
    id: 'capabilities_restricted',
    since: 22,
    replaces: 'capabilities_baseline',
    linuxOnly: true,
    find: ({ containers }) => [
      ...allowOnly(addedCapabilities(containers), 'adding the capability', ['NET_BIND_SERVICE']),
      ...containers.flatMap(keptCapabilities),
    ],
  },
  {
    id: 'runAsNonRoot',
    find: (pod) =>
      pod.isolated
        ? []
        : [...forbidValue(within(pod.contexts, 'runAsNonRoot'), false, true), ...lackingInPod(pod, ['runAsNonRoot'], true)], // prettier-ignore
  },
  {
    id: 'runAsUser',
    since: 23,
    find: (pod) => (pod.isolated ? [] : forbidValue(within(pod.contexts, 'runAsUser'), 0)),
  },
  {
    id: 'seccompProfile_restricted',
    since: 19,
    replaces: 'seccompProfile_baseline',
    linuxOnly: true,
    find: (pod) => [
      ...unconfined(pod, 'seccompProfile'),
      ...lackingInPod(pod, ['seccompProfile', 'type'], 'RuntimeDefault'),
    ],
  },
  { id: 'procMount_restricted', since: 35, replaces: 'procMount', find: unmaskedProc },
  { id: 'restrictedVolumes', replaces: 'hostPathVolumes', find: otherVolumeTypes },
];
