import { driverCatalog } from '../../analysis/inventory';
import { code } from '../../base/words';
import { gateKey, gateUsesIn } from '../../devices/parameters';
import { SELECTOR_KINDS } from '../../devices/selector/written';
import type { Rule } from '../rule';
import { claimExample } from '../selectors/examples';
import { configOf } from './covered';

export const needsDriverGate: Rule = {
  name: 'needs-driver-gate',
  severity: 'information',
  kinds: SELECTOR_KINDS,
  evidence: 'value',
  manual: {
    summary: "Opaque parameters need a feature gate of their driver's own, which is off by default.",
    details:
      'Without the gate the pod is scheduled, and then its containers never start. List it under `featureGates` as ' +
      '`DRIVER/GATE`. If it is listed as off, this is a warning, and the claim does not fit.',
    example: claimExample(
      'gpu.nvidia.com',
      `    config:
      - opaque:
          driver: gpu.nvidia.com
          parameters:
            apiVersion: resource.nvidia.com/v1beta1
            kind: GpuConfig
            sharing:
              strategy: TimeSlicing
`,
    ),
  },
  checkInWorkspace(object, { scope, target, report }) {
    const config = configOf(object);
    if (config.items().length === 0) return;
    for (const { field, isOfValue, driver, gate, state } of gateUsesIn(config, driverCatalog(scope), target.profile)) {
      const written = code(isOfValue ? `${field.key}: ${String(field.value)}` : String(field.key));
      const off = state === 'off' ? 'your settings list as off' : 'is off by default';
      const configEdits = [{ op: 'set', path: ['featureGates', gateKey(driver, gate)], value: true }] as const;
      const title = `Record that ${driver.name} has ${gate} on`;
      report(
        field,
        `${written} needs the feature gate \`${gate}\` of the driver ${code(driver.name)}, which ${off}. Without it, the pod is scheduled but never starts.`,
        {
          on: isOfValue ? 'value' : 'key',
          severity: state === 'off' ? 'warning' : 'information',
          fixes: [{ title, safety: 'on-request', edits: [], configEdits }],
        },
      );
    }
  },
};
