import { faultRule } from './faultRule';
import type { Rule } from './rule';

const definition = (rule: string): string => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  names: { kind: Pool, plural: pools }
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                min: { type: integer, default: 0 }
                max: { type: integer, default: 1 }
              x-kubernetes-validations:
                - rule: ${rule}
                  message: must not be above max
                  fieldPath: .min
`;

export const customResourceRules: readonly Rule[] = [
  {
    ...faultRule('failed-crd-rule'),
    manual: {
      summary: 'A custom resource breaks one of the `x-kubernetes-validations` of its CRD, or is too costly to check.',
      details:
        'It is a warning if the CRD is merely found in the workspace. Rules that need the old object are not run. See [custom resources](custom-resources.md).',
      example: 'apiVersion: example.com/v1\nkind: Pool\nmetadata:\n  name: chat\nspec:\n  min: 2\n',
      files: { '.kubefit.yaml': 'crds: [pools.yaml]\n', 'pools.yaml': definition('self.min <= self.max') },
    },
  },
  {
    ...faultRule('invalid-crd-rule'),
    manual: {
      summary:
        "One of a CRD's own `x-kubernetes-validations` does not compile against its schema, or may cost too much.",
      details: "It also covers the rule's `message`, `messageExpression`, `fieldPath` and use of `oldSelf`.",
      example: definition('self.min <= self.mxa'),
    },
  },
];
