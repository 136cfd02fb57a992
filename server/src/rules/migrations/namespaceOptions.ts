import type { Field } from '../../kube/field';
import { POD_KINDS, containersOf, podsOf } from '../../kube/podSpecs';
import { TEMPLATED } from '../../manifest/edit/refusal';
import type { Rule } from '../rule';
import { Rewrite, reportWith } from './rewrite';

export const namespaceOptions: Rule = {
  name: 'namespace-options',
  severity: 'error',
  kinds: POD_KINDS,
  foreign: true,
  standsAlone: true,
  manual: {
    summary: 'A `securityContext` with `namespaceOptions`, which articles show but Kubernetes never had.',
    details:
      'Without strict field validation the server drops the field and accepts the pod, which then runs with no user namespace.',
    example: `apiVersion: v1
kind: Pod
metadata:
  name: billing
spec:
  securityContext:
    namespaceOptions:
      user: Auto
  containers:
    - name: main
      image: registry.example/billing:3
`,
  },
  check(object, context) {
    if (!object.document.text.includes('namespaceOptions')) return;
    for (const { spec, builtIn } of podsOf(object)) {
      for (const options of [spec, ...containersOf(spec)].flatMap((owner) =>
        owner.select('securityContext', 'namespaceOptions'),
      )) {
        const message =
          'Kubernetes has no `namespaceOptions`. A pod gets a user namespace from `hostUsers: false` in its spec, and runs without one otherwise.';
        const severity = builtIn ? 'error' : 'warning';
        reportWith(context, options, message, {
          on: 'key',
          severity,
          covers: [options],
          ...toHostUsers(options, spec),
        });
      }
    }
  },
};

function toHostUsers(options: Field, spec: Field): { rewrite: Rewrite; title: string } {
  const rewrite = new Rewrite();
  const [user, hostUsers] = [options.get('user'), spec.get('hostUsers')];
  const wantsHost = /^(host|node)$/i.test(user.string ?? '');
  if (user.isUnknown || hostUsers.isUnknown) rewrite.block(TEMPLATED);
  else if (!wantsHost && !/^(auto|pod)$/i.test(user.string ?? '')) rewrite.block('it does not say `user: Auto`');
  else if (hostUsers.isSet && hostUsers.boolean !== wantsHost) rewrite.block('`hostUsers` says the opposite');
  if (options.entries().length > 1) rewrite.lose('its other options are dropped');
  if (wantsHost || hostUsers.isSet)
    return { rewrite: rewrite.remove(options).tidyAfter(options), title: 'Remove namespaceOptions' };
  rewrite.move(options, hostUsers).set(hostUsers, false).tidyAfter(options);
  return {
    rewrite: rewrite.lose('the pod then runs in a user namespace, which its nodes must support'),
    title: 'Replace with hostUsers: false',
  };
}
