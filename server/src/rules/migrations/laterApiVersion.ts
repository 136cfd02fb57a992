import { versionsOfKind } from '../../apiserver/decoding/unknownKind';
import { groupOf } from '../../kube/apiSchemas';
import { absenceOf, hasKind } from '../../kube/history';
import type { Rule } from '../rule';
import { successorOf } from './conversions';
import { migration } from './migration';
import { reportWith } from './rewrite';
import { templateChoosesVersion } from '../../manifest/templatedObjects';

export const laterApiVersion: Rule = {
  name: 'later-api-version',
  severity: 'error',
  unserved: true,
  evidence: 'value',
  manual: {
    summary: "An API version that comes with a later release of Kubernetes than the cluster's.",
    details:
      'DeviceTaintRule is the one DRA kind that has no `v1` before 1.37. If the cluster runs the later release, [say so](upgrading.md#choosing-the-release). The fix leads back to an older version, so it is never safe.',
    example: `apiVersion: resource.k8s.io/v1
kind: DeviceTaintRule
metadata:
  name: drain
spec:
  deviceSelector:
    driver: gpu.example.com
  taint:
    key: example.com/maintenance
    effect: NoSchedule
`,
  },
  check(object, context) {
    const { apiVersion, group, kind, root } = object;
    const { target, scope } = context;
    const { addedIn } = absenceOf(target, ({ schemas }) => schemas.info(apiVersion, kind) !== undefined);
    const use = addedIn && versionsOfKind(kind, target).find((info) => groupOf(info.apiVersion) === group)?.apiVersion;
    if (!use || templateChoosesVersion(object)) return;
    const rewrite = migration(object, use, successorOf(apiVersion, kind, target).convert, scope);
    if (kind === 'Workload' && !hasKind(target, group, 'PodGroup'))
      rewrite.block('its pods would have to join it in another way');
    const message = `${target.release.name} has no ${kind} in \`${apiVersion}\`, which is from Kubernetes ${addedIn.name}. Use \`${use}\`.`;
    reportWith(context, root.get('apiVersion'), message, {
      covers: [root],
      rewrite: rewrite.lose('it goes back to an older version'),
      title: `Change to ${use}`,
    });
  },
};
