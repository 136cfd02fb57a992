import { dryRun } from '../../apiserver/dryRun';
import { MAX_COST } from '../../cel/compile/limits';
import { compileForCluster } from '../../devices/selector/written';
import { alternativesOf, CLAIM_KINDS, requestsOf } from '../../kube/claims';
import type { Rule } from '../rule';

export const invalidDerivedAttribute: Rule = {
  name: 'invalid-derived-attribute',
  severity: 'error',
  kinds: CLAIM_KINDS,
  evidence: 'value',
  manual: {
    summary: 'The CEL expression of a derived attribute, new in 1.37, that the API server refuses.',
    details:
      'It must compile, and give a string, an int, a bool or a version. All the derived attributes of a claim together may cost as much as one selector.',
    files: { '.kubefit.yaml': 'kubernetesVersion: "1.37"\nfeatureGates: { DRADerivedAttributes: true }\n' },
    example: `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: pair
spec:
  devices:
    requests:
      - name: cards
        exactly:
          deviceClassName: cards.example.org
          count: 2
          derivedAttributes:
            - name: example.org/size
              expression: device.capacity["cards.example.org"].memory
    constraints:
      - matchAttribute: example.org/size
`,
  },
  check(object, { target, report }) {
    if (!object.document.text.includes('derivedAttributes')) return;
    // The server compiles only what it keeps.
    const kept = requestsOf({ ...object, root: dryRun(object, target).root }).flatMap(alternativesOf);
    let total = 0n;
    for (const field of kept.flatMap((demand) => demand.select('derivedAttributes', '*', 'expression'))) {
      if (!field.string) continue;
      const { problems, cost = 0n } = compileForCluster(field.string, target, true).selector;
      const [problem] = problems;
      if (problem) report(field, problem.message, { inString: problem });
      else if (total <= MAX_COST && (total += cost) > MAX_COST)
        report(
          field,
          `With this one, the claim's derived attributes cost ${total} in all, and the limit is ${MAX_COST}.`,
        );
    }
  },
};
