import { mayHaveBindingInventory } from '../../analysis/inventory/ownInventory';
import { fewerReplicas } from '../../analysis/plan/cures';
import { dialOf, type Member, startsPods } from '../../analysis/plan/members';
import { Plan, planOfFile } from '../../analysis/plan/plan';
import { type Tipping, tippingOf } from '../../analysis/plan/tipping';
import { counted } from '../../base/words';
import type { Field } from '../../kube/field';
import { POD_KINDS } from '../../kube/podSpecs';
import { planReason } from '../../wording/plan/story';
import type { Scope } from '../../workspace/scope';
import type { Rule } from '../rule';
import { SLICES } from './examples';
import { planFixes } from './planFixes';

const MOST_RELATED = 20;

const statefulSet = (name: string, replicas: number): string => `apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ${name}
spec:
  replicas: ${replicas}
  selector:
    matchLabels: { app: ${name} }
  template:
    metadata:
      labels: { app: ${name} }
    spec:
      containers:
        - name: main
          image: ${name}:1
          resources:
            limits:
              deviceclass.resource.kubernetes.io/gpu.example.com: 1
`;

function tippingIn(scope: Scope): (Tipping & { readonly plan: Plan }) | undefined {
  const file = scope.fileAt(scope.file);
  return scope.memoFor(file ?? scope, 'tipping', () => {
    const whole = (file?.objects.filter(startsPods).length ?? 0) > 1 ? planOfFile(scope) : undefined;
    const tipping = whole instanceof Plan && whole.inUse.isBinding ? tippingOf(whole.judgement) : undefined;
    return tipping && { ...tipping, plan: new Plan(tipping.judgement) };
  });
}

function countOrKindOf(member: Member): Field {
  const count = dialOf(member)?.field;
  return count?.isSet ? count : member.subject.object.root.get('kind');
}

export const doesNotFitTogether: Rule = {
  name: 'does-not-fit-together',
  severity: 'warning',
  kinds: POD_KINDS,
  foreign: true,
  manual: {
    summary:
      'Each workload of a file or a release has room on your inventory, but no arrangement has room for them all.',
    details:
      'It is reported once, on the first workload with which they no longer fit, and for the same inventories as `does-not-fit`. ' +
      'It is information if jobs can run one after another, or if the cluster may make room. [Plans](plans.md) has the rules.',
    example: `${statefulSet('chat', 1)}---\n${statefulSet('embed', 2)}`,
    files: { 'slices.yaml': SLICES },
  },
  checkInWorkspace(object, context) {
    const { scope } = context;
    const tipping = mayHaveBindingInventory(scope) && startsPods(object) ? tippingIn(scope) : undefined;
    if (tipping?.member.subject.object !== object) return;
    const { member, earlier, plan } = tipping;
    const related = earlier.slice(-MOST_RELATED).map((other) => ({
      object: other.subject.object,
      field: countOrKindOf(other),
      message: `${other.kind} ${other.name} wants ${counted(other.subject.wanted, 'pod')} too.`,
    }));
    const others = earlier.length === 1 ? 'the workload' : `the ${counted(earlier.length, 'workload')}`;
    context.report(
      countOrKindOf(member),
      `Does not fit on \`${plan.inUse.name}\` together with ${others} before it. ${planReason(plan)}`,
      {
        severity: plan.relief() && 'information',
        related,
        fixes: () => planFixes(fewerReplicas(plan.judgement, plan.layout()), object.document),
      },
    );
  },
};
