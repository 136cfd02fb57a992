import { code } from '../../../base/words';
import type { Field } from '../../../kube/field';
import type { Checker } from '../checker';
import { append, setTo } from '../../../manifest/edit/fix';
import { pathInside, noParentSteps } from '../paths';
import { isGiven, isOff, namesIn, textOr } from '../presence';
import { runningContainers } from './containers';

/** The volumes of a pod spec, and those that a StatefulSet adds from its claim templates. */
class Volumes {
  private readonly list: Field;
  private readonly fromTemplates: Field[];

  constructor(
    spec: Field,
    private readonly c: Checker,
  ) {
    const templates = c.object.kind === 'StatefulSet' ? spec.parent?.parent?.get('volumeClaimTemplates') : undefined;
    this.list = spec.get('volumes');
    this.fromTemplates = templates?.isUnknown
      ? [templates]
      : (templates?.items() ?? []).map((claim) => claim.at('metadata', 'name'));
  }

  checkDeclared(name: Field): void {
    if (!this.c.required(name)) return;
    const add = append(`Add an \`emptyDir\` volume ${code(name.string ?? '')}`, this.list, {
      name: name.string ?? '',
      emptyDir: {},
    });
    this.c.declared(name, [...namesIn(this.list), ...this.fromTemplates], 'volume', "the pod's `volumes`", add);
  }

  /** Whether the named volume certainly has none of these sources. */
  isNoneOf(name: Field, ...sources: string[]): boolean {
    if (!isGiven(name) || this.fromTemplates.some((claim) => claim.isUnknown)) return false;
    if (this.fromTemplates.some(({ value }) => value === name.value)) return !sources.includes('persistentVolumeClaim');
    const volume = this.list.items().find((item) => item.get('name').value === name.value);
    if (!volume) return false;
    // A volume without a source is an emptyDir.
    const bare = volume.entries().every(([key, { isUnset }]) => key === 'name' || isUnset);
    return bare ? !sources.includes('emptyDir') : sources.every((source) => volume.get(source).isUnset);
  }
}

function checkMount(mount: Field, container: Field, c: Checker): void {
  const [propagation, recursive] = [mount.get('mountPropagation'), mount.get('recursiveReadOnly')];
  c.required(mount.get('mountPath'));
  c.text(mount.get('subPath'), pathInside);
  c.text(mount.get('subPathExpr'), pathInside);
  c.atMostOne(mount, ['subPath', 'subPathExpr'], isGiven);
  if (propagation.value === 'Bidirectional' && isOff(container.at('securityContext', 'privileged')))
    c.conflict(
      propagation,
      '`Bidirectional` propagation needs a privileged container.',
      setTo(propagation, 'HostToContainer'),
    );
  if (!recursive.isSet) return;
  c.oneOf(recursive, ['Disabled', 'IfPossible', 'Enabled']);
  if (recursive.value === 'Disabled') return;
  if (isOff(mount.get('readOnly'))) c.forbid(recursive, 'without `readOnly: true`', setTo(mount.get('readOnly'), true));
  if ((textOr(propagation, 'None') ?? 'None') !== 'None') c.forbid(recursive, 'unless `mountPropagation` is `None`');
}

function checkBindOptions(mount: Field, spec: Field, c: Checker): void {
  const options = mount.get('bindMountOptions');
  for (const option of options.items()) c.oneOf(option, ['nodev', 'noexec', 'nosuid']);
  c.unique(options.items());
  const volume = spec
    .select('volumes', '*')
    .find((item) => isGiven(item.get('name')) && item.get('name').value === mount.get('name').value);
  if (volume?.get('image').isSet) c.forbidBeside(options, volume.get('image'), 'for an `image` volume');
}

function checkDevices(container: Field, volumes: Volumes, c: Checker): void {
  const devices = container.get('volumeDevices');
  for (const device of devices.items()) {
    const [name, path] = [device.get('name'), device.get('devicePath')];
    volumes.checkDeclared(name);
    if (c.required(path)) c.text(path, noParentSteps);
    if (volumes.isNoneOf(name, 'persistentVolumeClaim', 'ephemeral'))
      c.conflict(name, 'Only a `persistentVolumeClaim` or an `ephemeral` volume can be a block device.');
    else if (isGiven(name) && namesIn(container.get('volumeMounts')).some(({ value }) => value === name.value))
      c.conflict(
        name,
        `${code(name.string ?? '')} is in \`volumeMounts\` too. A container can mount a volume or use it as a device.`,
      );
  }
  c.unique(namesIn(devices));
}

export function checkVolumes(spec: Field, c: Checker): void {
  const volumes = new Volumes(spec, c);
  c.unique(namesIn(spec.get('volumes')));
  // With an image volume, the server drops its mounts.
  const isDropped = (volume: Field): boolean => !volume.has('image') && c.object.root.at(...volume.path).has('image');
  const dropped = new Set(
    spec
      .get('volumes')
      .items()
      .filter(isDropped)
      .map((volume) => volume.get('name').value),
  );
  for (const container of runningContainers(spec)) {
    const mounts = container
      .get('volumeMounts')
      .items()
      .filter((mount) => !dropped.has(mount.get('name').value));
    for (const mount of mounts) {
      volumes.checkDeclared(mount.get('name'));
      checkMount(mount, container, c);
      if (mount.has('bindMountOptions')) checkBindOptions(mount, spec, c);
    }
    if (container.has('volumeDevices')) checkDevices(container, volumes, c);
    c.unique([
      ...mounts.flatMap((mount) => mount.select('mountPath')),
      ...container.select('volumeDevices', '*', 'devicePath'),
    ]);
    for (const name of container.select('env', '*', 'valueFrom', 'fileKeyRef', 'volumeName')) {
      volumes.checkDeclared(name);
      if (volumes.isNoneOf(name, 'emptyDir')) c.conflict(name, '`fileKeyRef` can read from an `emptyDir` volume only.');
    }
  }
}

/** The claim of a Pod's ephemeral volume is named after the two. */
export function checkEphemeralClaimNames(spec: Field, c: Checker): void {
  const pod = c.object.name;
  for (const { parent: volume } of pod ? spec.select('volumes', '*', 'ephemeral').filter(isGiven) : []) {
    const claim = `${pod}-${volume?.get('name').string}`;
    for (const name of spec.select('volumes', '*', 'persistentVolumeClaim', 'claimName'))
      if (volume && name.value === claim)
        c.clash(name, volume, `${code(claim)} is the claim of one of this pod's ephemeral volumes.`);
  }
}
