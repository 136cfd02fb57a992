import type { Field } from '../kube/field';
import type { ClusterProfile, SwitchState } from '../kube/target';
import type { DriverCatalog } from './catalog';
import type { DriverSchema, ParameterSchema, ParametersKind } from './driverSchema';

/** The forms among `forms` that one of the parameters' type fields leaves. */
export function formsMatching(
  forms: readonly ParametersKind[],
  key: 'apiVersion' | 'kind',
  parameters: Field,
): ParametersKind[] {
  const exact = forms.filter((form) => form[key] === parameters.get(key).value);
  return exact.length > 0 ? exact : forms.filter((form) => form[key] === undefined);
}

/** Each value that is written at or below `field` and that the schema describes. */
export function describedValues(field: Field, schema: ParameterSchema): [Field, ParameterSchema][] {
  const below = field.children().flatMap((child) => {
    const ofChild = schema.fields?.get(String(child.key)) ?? schema.items;
    return ofChild && child.isSet ? describedValues(child, ofChild) : [];
  });
  return [[field, schema], ...below];
}

/** How `featureGates` in the user's settings names a driver's gate. */
export function gateKey(driver: DriverSchema, gate: string): string {
  return `${driver.name}/${gate}`;
}

/** A parameter that the driver refuses unless one of its own gates is on, where that gate is not known to be. */
export interface DriverGateUse {
  /** The item of `config`. */
  readonly entry: Field;
  readonly field: Field;
  /** The gate is for this value of the field, and not for the field as such. */
  readonly isOfValue: boolean;
  readonly driver: DriverSchema;
  readonly gate: string;
  readonly state: Exclude<SwitchState, 'on'>;
}

/** `stock` speaks of Kubernetes alone, so a driver's gate is off only if it is listed as off. */
export function gateUsesIn(config: Field, catalog: DriverCatalog, { featureGates }: ClusterProfile): DriverGateUse[] {
  return config.items().flatMap((entry) => {
    const driver = catalog.forDriver(entry.at('opaque', 'driver').string ?? '');
    const parameters = entry.at('opaque', 'parameters');
    const [form] = formsMatching(formsMatching(driver?.parameters ?? [], 'kind', parameters), 'apiVersion', parameters);
    if (!driver || !form) return [];
    return describedValues(parameters, form).flatMap(([field, { featureGate }]): DriverGateUse[] => {
      const isOfValue = typeof featureGate === 'object';
      const name = isOfValue ? featureGate.get(String(field.value)) : featureGate;
      const gate = driver.featureGates.find((one) => one.name === name);
      const listed = gate && featureGates[gateKey(driver, gate.name)];
      if (!gate || (listed ?? gate.default)) return [];
      return [{ entry, field, isOfValue, driver, gate: gate.name, state: listed === undefined ? 'unlisted' : 'off' }];
    });
  });
}
