import type { Field } from '../../kube/field';
import { containersOf } from '../../kube/podSpecs';
import { IDS_PER_POD, hasUserNamespace, idsOf, lostPowerOf } from '../../kube/userNamespaces';
import { conflictsOf } from '../../rules/migrations/namespaceOptions';
import { Rewrite, listedKeys } from '../../rules/migrations/rewrite';
import type { Fix } from '../../rules/rule';
import { listed } from '../../rules/validation/wording';
import type { Scope } from '../../workspace/scope';
import type { Cursor } from '../provider';
import { offer, podAt } from './offer';

const TITLE = 'Run this pod in a user namespace';

export function runInUserNamespace(cursor: Cursor): Fix[] {
  const spec = podAt(cursor)?.spec;
  if (!spec || hasUserNamespace(spec) || spec.get('hostUsers').isUnknown || spec.at('os', 'name').string === 'windows')
    return [];
  const containers = containersOf(spec);
  const privileged = containers
    .map((container) => container.at('securityContext', 'privileged'))
    .filter((field) => field.boolean);
  if (privileged.length === 0) return offer(enter(spec, cursor.scope), TITLE);

  const kept = offer(enter(spec, cursor.scope).lose('`privileged` then holds only inside the pod'), TITLE);
  const propagates = containers.some((container) =>
    container.select('volumeMounts', '*', 'mountPropagation').some(({ string }) => string === 'Bidirectional'),
  );
  // The server allows that propagation to privileged containers alone.
  if (propagates) return kept;
  const dropped = privileged.reduce(
    (rewrite, field) => rewrite.remove(field).tidyAfter(field),
    enter(spec, cursor.scope),
  );
  return [...offer(dropped, `${TITLE}, without \`privileged\``), ...kept];
}

function enter(spec: Field, scope: Scope): Rewrite {
  const rewrite = new Rewrite().set(spec.get('hostUsers'), false);
  const conflicts = conflictsOf(spec, scope);
  for (const field of conflicts) rewrite.remove(field);
  if (conflicts.length > 0) rewrite.lose(`removes ${listedKeys(conflicts)}, which the server would refuse`);

  const added = containersOf(spec).flatMap((container) =>
    container.select('securityContext', 'capabilities', 'add', '*'),
  );
  const powerless = new Set(added.flatMap(({ string }) => (string && lostPowerOf(string) ? [string] : [])));
  if (powerless.size > 0) rewrite.lose(`${listed([...powerless], 'and')} will do nothing`);
  if (idsOf(spec).some(({ number = 0 }) => number >= IDS_PER_POD))
    rewrite.lose(`IDs above ${IDS_PER_POD - 1} are not mapped by default`);
  if (spec.select('volumes', '*', 'nfs').length > 0) rewrite.lose('NFS volumes may fail to mount');
  return rewrite;
}
