import { expressionsOf, selectorHoldersOf } from '../../devices/selector/written';
import type { Field } from '../../kube/field';
import { startsWithPath } from '../../kube/value';
import type { Fix } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import type { Scope } from '../../workspace/scope';
import type { Rule } from '../rule';
import { convertWorkload, convertWorkloadWithNewDefaults } from './convert/apps';
import { skeletonOf } from './convert/draSkeleton';
import { migration, migrationTitle, sentences } from './migration';
import { migrateWithPods } from './podGroups';
import { removedVersion, type RemovedVersion } from './removedVersions';
import { reportWith, type Rewrite } from './rewrite';
import { templateChoosesVersion } from '../../manifest/templatedObjects';

/** Hides later reports everywhere but on `spared`. A selector comes through a migration as it is, mistakes and all. */
function allBut(field: Field, spared: readonly Field[]): { covers: Field[]; replaces: Field[] } {
  const below = spared.filter(({ path }) => startsWithPath(path, field.path));
  if (below.length === 0) return { covers: [field], replaces: [] };
  const parts = field.children().map((child) => allBut(child, below));
  const replaces = parts.length > 0 ? [field, ...parts.flatMap((part) => part.replaces)] : [];
  return { covers: parts.flatMap(({ covers }) => covers), replaces };
}

export const removedApiVersion: Rule = {
  name: 'removed-api-version',
  severity: 'error',
  unserved: true,
  evidence: 'value',
  manual: {
    summary: 'An API version that Kubernetes has removed, from 1.16 on.',
    details:
      'The fix changes the shape along with the version, and writes out the defaults that have changed. See [Migrations](migrations.md) for each kind.',
    example: `apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  backend:
    serviceName: shop # the storefront
    servicePort: 80
`,
  },
  check(object, context) {
    const { apiVersion, kind, root, version } = object;
    const removed = version === 'v1' ? undefined : removedVersion(apiVersion, kind, context.target.release);
    if (!removed || templateChoosesVersion(object)) return;
    const { use, note, convert, removedIn } = removed;
    const message = sentences(
      `${kind} was removed from \`${apiVersion}\` in ${removedIn}.`,
      use && `Use \`${use}\`.`,
      note,
    );
    const options = { deprecated: true, ...allBut(root, use ? selectorHoldersOf(object).flatMap(expressionsOf) : []) };
    if (!use) return context.report(root.get('apiVersion'), message, { ...options, fixes: skeletonOf(object) });
    const rewrite = migration(object, use, convert, context.scope);
    const others = alternatives(object, removed, rewrite, context.scope);
    reportWith(context, root.get('apiVersion'), message, { ...options, rewrite, title: migrationTitle(use), others });
  },
};

function alternatives(
  object: KubeObject,
  { use = '', convert }: RemovedVersion,
  preferred: Rewrite,
  scope: Scope,
): Fix[] {
  if (object.kind === 'Workload') return migrateWithPods(object, preferred, scope);
  if (convert !== convertWorkload) return [];
  const plain = migration(object, use, convertWorkloadWithNewDefaults, scope);
  if (!preferred.blockedBy && plain.edits.length === preferred.edits.length) return [];
  return plain
    .lose("today's defaults for updates and history apply")
    .fixes(migrationTitle(use), { safety: 'on-request' });
}
