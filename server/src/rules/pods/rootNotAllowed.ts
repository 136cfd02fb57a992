import type { Field } from '../../kube/field';
import { POD_KINDS, containersOf, podsOf } from '../../kube/podSpecs';
import { linkTo } from '../links';
import type { Rule } from '../rule';

function effective(spec: Field, container: Field, key: string): Field {
  const own = container.at('securityContext', key);
  return own.isUnset ? spec.at('securityContext', key) : own;
}

export const rootNotAllowed: Rule = {
  name: 'root-not-allowed',
  severity: 'warning',
  kinds: POD_KINDS,
  foreign: true,
  manual: {
    summary: 'A container runs as user 0 while `runAsNonRoot` is true.',
    details: 'The kubelet does not start it, in a user namespace or not. Either setting may come from the pod.',
    example: `
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        securityContext: { runAsNonRoot: true }
        containers:
          - name: web
            image: web
            securityContext:
              runAsUser: 0
      `,
  },
  check(object, { report }) {
    for (const { spec } of podsOf(object)) {
      const reported = new Set<string>();
      for (const container of containersOf(spec)) {
        const [user, guard] = [effective(spec, container, 'runAsUser'), effective(spec, container, 'runAsNonRoot')];
        if (user.number !== 0 || !guard.boolean || reported.has(user.path.join())) continue;
        reported.add(user.path.join());
        const path = container.at('securityContext', 'runAsNonRoot').path;
        report(
          user,
          'User 0 is root and `runAsNonRoot` is true, so the kubelet does not start the container. Change one of the two.',
          {
            related: [linkTo(object, 'Root is ruled out here', guard)],
            fixes: [
              {
                title: 'Let this container run as root',
                safety: 'on-request',
                edits: [{ op: 'set', path, value: false }],
              },
            ],
          },
        );
      }
    }
  },
};
