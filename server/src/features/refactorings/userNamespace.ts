import { listed } from '../../base/words';
import type { Field } from '../../kube/field';
import { containersOf } from '../../kube/podSpecs';
import { hasUserNamespace, lostPowerOf } from '../../kube/userNamespaces';
import type { Fix } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import { conflictsOf } from '../../rules/migrations/namespaceOptions';
import { listedKeys, Rewrite } from '../../rules/migrations/rewrite';
import { failureInUserNamespace } from '../../rules/userns/failures';
import type { Scope } from '../../workspace/scope';
import type { Cursor } from '../provider';
import { inOtherParts } from './inPatch';
import { offer, podAt } from './offer';

const TITLE = 'Run this pod in a user namespace';

export function runInUserNamespace(cursor: Cursor): Fix[] {
  const { object, scope } = cursor;
  const spec = podAt(cursor)?.spec;
  if (!object || !spec) return [];
  const inBase = inOtherParts(object, spec, scope);
  if (
    (!spec.has('hostUsers') && inBase.some(hasUserNamespace)) ||
    inBase.some((other) => other.at('os', 'name').string === 'windows') ||
    hasUserNamespace(spec) ||
    spec.get('hostUsers').isUnknown ||
    spec.at('os', 'name').string === 'windows'
  )
    return [];
  const containers = containersOf(spec);
  const privileged = containers
    .map((container) => container.at('securityContext', 'privileged'))
    .filter((field) => field.boolean);
  const isBasePrivileged = inBase
    .flatMap(containersOf)
    .some((each) => each.at('securityContext', 'privileged').boolean);
  if (privileged.length === 0 && !isBasePrivileged) return offer(enter(object, spec, scope), TITLE);

  const kept = offer(enter(object, spec, scope).lose('`privileged` then holds only inside the pod'), TITLE);
  const propagates = containers.some((container) =>
    container.select('volumeMounts', '*', 'mountPropagation').some(({ string }) => string === 'Bidirectional'),
  );
  // The server allows that propagation to privileged containers alone.
  if (propagates || isBasePrivileged) return kept;
  const dropped = privileged.reduce(
    (rewrite, field) => rewrite.remove(field).tidyAfter(field),
    enter(object, spec, scope),
  );
  return [...offer(dropped, `${TITLE}, without \`privileged\``), ...kept];
}

function enter(object: KubeObject, spec: Field, scope: Scope): Rewrite {
  const rewrite = new Rewrite().set(spec.get('hostUsers'), false);
  const inBase = inOtherParts(object, spec, scope);
  const specs = [spec, ...inBase];
  for (const failure of specs.flatMap((each) => failureInUserNamespace(object, each, scope) ?? []))
    rewrite.lose(failure);
  const conflicts = conflictsOf(spec, scope);
  for (const field of conflicts) rewrite.remove(field);
  for (const { key = '', boolean } of inBase.flatMap((each) => conflictsOf(each, scope))) {
    if (!boolean) rewrite.block('its base has a raw block device');
    else if (!spec.has(key) && !conflicts.some((each) => each.key === key)) {
      rewrite.set(spec.get(key), false);
      conflicts.push(spec.get(key));
    }
  }
  if (conflicts.length > 0) rewrite.lose(`removes ${listedKeys(conflicts)}, which the server would refuse`);

  const added = specs
    .flatMap(containersOf)
    .flatMap((container) => container.select('securityContext', 'capabilities', 'add', '*'));
  const powerless = new Set(added.flatMap(({ string }) => (string && lostPowerOf(string) ? [string] : [])));
  if (powerless.size > 0) rewrite.lose(`${listed([...powerless])} will do nothing`);
  return rewrite;
}
