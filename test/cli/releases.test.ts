import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inScratch, kubefit } from '../support/scratch';

const GROUP = `apiVersion: scheduling.k8s.io/v1alpha2
kind: PodGroup
metadata: { name: workers }
spec:
  schedulingPolicy: { basic: {} } # for now
`;

const CONFIG = `kubernetesVersion: "1.36"
featureGates: { GenericWorkload: true, GangScheduling: true }
runtimeConfig: { scheduling.k8s.io/v1alpha2: true }
`;

test('--kubernetes-version wins over .kubefit.yaml, for check and for fix', () =>
  inScratch({ 'group.yaml': GROUP, '.kubefit.yaml': CONFIG }, (folder) => {
    expect(kubefit(folder, ['check']).status).toBe(0);
    const upgrade = kubefit(folder, ['check', '--kubernetes-version', 'v1.37.2']);
    expect(upgrade).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('removed from `scheduling.k8s.io/v1alpha2` in 1.37'),
    });
    expect(upgrade.stdout).toMatch(/warning: .*`GangScheduling`. It was removed in 1.37/);
    kubefit(folder, ['fix', '--kubernetes-version', '1.37']);
    expect(readFileSync(join(folder, 'group.yaml'), 'utf8')).toBe(GROUP.replace('v1alpha2', 'v1beta1'));
  }));

test('a release that Kubefit lacks is refused', () =>
  inScratch({ 'group.yaml': GROUP }, (folder) => {
    const { status, stderr } = kubefit(folder, ['check', '--kubernetes-version', '1.29']);
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/Kubernetes 1.29 is not supported: this Kubefit knows .*1.37 only/),
    ]);
  }));
