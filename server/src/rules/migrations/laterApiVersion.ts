import { DEFAULT_RELEASE } from '../../kube/releases';
import type { Rule } from '../rule';
import { successorOf } from './conversions';
import { migration } from './migration';
import { reportWith } from './rewrite';
import { templateChoosesVersion } from '../../manifest/templatedObjects';

export const laterApiVersion: Rule = {
  name: 'later-api-version',
  severity: 'error',
  kinds: ['DeviceTaintRule', 'Workload', 'PodGroup'],
  unserved: true,
  evidence: 'value',
  manual: {
    summary: `A DeviceTaintRule, Workload or PodGroup in a version that comes after ${DEFAULT_RELEASE.name}.`,
    details: `DeviceTaintRule is the one DRA kind that has no \`v1\` in ${DEFAULT_RELEASE.name}.`,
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
    const { apiVersion, kind, root } = object;
    const { name, next } = context.target.release;
    const use = next.versions[`${apiVersion} ${kind}`];
    if (!use || templateChoosesVersion(object)) return;
    reportWith(context, root.get('apiVersion'), `${name} has no ${kind} in \`${apiVersion}\`. Use \`${use}\`.`, {
      covers: [root],
      rewrite: migration(object, use, successorOf(apiVersion, kind).convert, context.scope),
      title: `Change to ${use}`,
    });
  },
};
