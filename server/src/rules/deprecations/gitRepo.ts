import type { Field } from '../../kube/field';
import { containersOf } from '../../kube/podSpecs';
import { containsUnknown, type ValueMap } from '../../kube/value';
import { TEMPLATED } from '../../manifest/edit/refusal';
import { freeName } from '../migrations/freeName';
import { Rewrite } from '../migrations/rewrite';

const IMAGE = 'alpine/git';
const MOUNT = '/git';
/** The values come as arguments, so the shell never reads them as code. */
const CLONE_AND_CHECK_OUT = 'git clone -- "$1" "$2" && git -c safe.directory="*" -C "$2" checkout "$3" --';

const NOBODY = 65534;

/** The image runs as root, which the kubelet refuses to start under `runAsNonRoot`. */
function unprivileged(podSecurity: Field): ValueMap {
  const user: ValueMap = podSecurity.get('runAsUser').isUnset ? { runAsUser: NOBODY } : {};
  return { ...user, allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
}

/** The clone lands where the `gitRepo` volume put it, before any other container runs. */
export function cloneInInitContainer(spec: Field, volume: Field): Rewrite {
  const rewrite = new Rewrite().lose(`the pod then pulls \`${IMAGE}\`, and clones with its own network and user`);
  const source = volume.get('gitRepo');
  if (containsUnknown(source.value) || volume.get('name').isUnknown || spec.get('initContainers').isUnknown)
    return rewrite.block(TEMPLATED);
  const [name, repository, revision] = [
    volume.get('name').string,
    source.get('repository').string,
    source.get('revision').string,
  ];
  if (!name || !repository) return rewrite.block('the volume needs a `name` and a `repository`');

  const directory = source.get('directory').string || repository.replace(/(\/?\.git)?\/*$/, '').replace(/.*[/:]/, '');
  const command = revision
    ? ['sh', '-c', CLONE_AND_CHECK_OUT, 'clone', repository, directory, revision]
    : ['git', 'clone', '--', repository, directory];
  const container: ValueMap = {
    name: freeName(`clone-${name}`, (wanted) =>
      containersOf(spec).some((other) => other.get('name').string === wanted),
    ),
    image: IMAGE,
    workingDir: MOUNT,
    command,
    volumeMounts: [{ name, mountPath: MOUNT }],
  };
  const security = spec.get('securityContext');
  if (security.get('runAsNonRoot').boolean) container.securityContext = unprivileged(security);
  return rewrite
    .set(source, {})
    .rename(source, 'emptyDir')
    .add({ op: 'prepend', path: spec.get('initContainers').path, value: container });
}
