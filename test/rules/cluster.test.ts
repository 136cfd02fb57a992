import { describe, expect, test } from 'vitest';
import { checkFindings, checkFix } from '../support/check';

const MEMBER = `
  apiVersion: v1
  kind: Pod
  metadata: {name: p}
  spec:
    schedulingGroup: {podGroupName: NAME}
    containers: [{name: main, image: app}]
`;
const member = (name = 'workers') => MEMBER.replace('NAME', name);

const podGroup = (spec = '', version = 'v1alpha2') =>
  `apiVersion: scheduling.k8s.io/${version}\nkind: PodGroup\nmetadata: {name: g}\nspec:\n  schedulingPolicy: {gang: {minCount: 2}}\n${spec}`;

const WORKLOADS = { featureGates: { GenericWorkload: true }, runtimeConfig: { 'scheduling.k8s.io/v1alpha2': true } };
const EVERYTHING = { featureGates: { AllAlpha: true, AllBeta: true }, runtimeConfig: { 'api/all': true } };

describe('a switch that is not listed', () => {
  test('is taken to be meant, and the field is validated', () => {
    checkFindings(member('Workers'), [
      ['needs-cluster-switch', 'schedulingGroup', '`GenericWorkload` and `scheduling.k8s.io/v1alpha2`'],
      ['invalid-name', 'Workers'],
    ]);
  });

  test('gives one finding for all switches of an object', () => {
    checkFindings(podGroup('  disruptionMode: PodGroup\n'), [
      [
        'needs-cluster-switch',
        'scheduling.k8s.io/v1alpha2',
        '`GenericWorkload`, `GangScheduling` and `WorkloadAwarePreemption`',
      ],
    ]);
  });

  test('can be recorded, which settles the finding', () => {
    const config =
      'stock: false\nfeatureGates:\n  GenericWorkload: true\nruntimeConfig:\n  scheduling.k8s.io/v1alpha2: true\n';
    checkFix({ 'main.yaml': member(), '.kubefit.yaml': 'stock: false\n' }, { '.kubefit.yaml': config });
    checkFindings({ 'main.yaml': member(), '.kubefit.yaml': config }, []);
  });
});

describe('a switch that is off', () => {
  test('drops a field before it is validated', () => {
    const settings = { stock: true };
    const [finding] = checkFindings(member('Workers'), [['feature-gate-off', 'schedulingGroup', 'drops']], {
      settings,
    });
    expect(finding.severity).toBe('warning');
  });

  test('is one error if what is left is refused', () => {
    const source = `
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: c}
      spec: {devices: {requests: [{name: r, firstAvailable: [{name: a, deviceClassName: c}]}]}}
    `;
    const settings = { featureGates: { DRAPrioritizedList: false } };
    const [finding] = checkFindings(source, [['feature-gate-off', 'firstAvailable', 'refuses what is left']], {
      settings,
    });
    expect(finding.severity).toBe('error');
  });

  test('keeps a kind from being served', () => {
    const settings = { runtimeConfig: { 'api/all': true }, featureGates: { GenericWorkload: false } };
    checkFindings(podGroup(), [['api-not-served', 'scheduling.k8s.io/v1alpha2', '`GenericWorkload`']], { settings });
  });

  test('leaves a gang without effect', () => {
    checkFindings(podGroup(), [['feature-gate-off', 'gang', '`GangScheduling`']], {
      settings: { ...WORKLOADS, stock: true },
    });
  });
});

describe('shapes of 1.37', () => {
  const options = { settings: EVERYTHING };

  test('a kind is one finding', () => {
    const source = podGroup('', 'v1alpha3').replace('PodGroup', 'CompositePodGroup');
    checkFindings(source, [['later-field', 'CompositePodGroup', '1.37']], options);
  });

  test('fields are named as such, and rewritten', () => {
    checkFindings(podGroup('  preemptionPolicy: Never\n'), [['later-field', 'preemptionPolicy']], options);
    checkFix(podGroup('  disruptionMode: {all: {}}\n'), podGroup('  disruptionMode: PodGroup\n'), options);
    checkFix(
      podGroup('  workloadRef: {workloadName: w, templateName: t}\n'),
      podGroup('  podGroupTemplateRef:\n    workload: {workloadName: w, podGroupTemplateName: t}\n'),
      options,
    );
  });
});
