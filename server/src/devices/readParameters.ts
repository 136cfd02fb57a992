import type { Field } from '../kube/field';
import { type Quantity, quantityOf } from '../kube/quantity';
import type { Scalar } from '../kube/schema';
import { isMap } from '../kube/value';
import type { DriverGate, DriverSchema, ParameterSchema, ParametersKind } from './driverSchema';
import type { FormReader } from './formReader';

// The `parameters` and `featureGates` of a driver schema.

const PARAMETER_TYPES = ['object', 'list', 'map', 'string', 'int', 'bool', 'quantity', 'any'] as const;
const PARAMETER_FIELDS = ['type', 'description', 'values', 'minimum', 'maximum', 'featureGate', 'fields', 'items'];

export function readGates(form: FormReader, field: Field): DriverGate[] {
  return form.entries(field).map(([name, gate]) => {
    if (!/^\w+$/.test(name)) form.report(gate, 'is not a valid name: write letters, digits and "_"');
    form.object(gate, ['description', 'default']);
    return {
      name,
      description: form.string(gate.get('description')),
      default: form.boolean(gate.get('default')) ?? false,
    };
  });
}

export function readParameters(
  form: FormReader,
  list: Field,
  { deviceTypes, featureGates }: Pick<DriverSchema, 'deviceTypes' | 'featureGates'>,
): ParametersKind[] {
  const typeNames = deviceTypes.map(({ name }) => name);
  return form.items(list).map((field) => {
    form.object(field, ['apiVersion', 'kind', 'description', 'deviceTypes', 'fields']);
    const suited = field.get('deviceTypes');
    return {
      type: 'object',
      apiVersion: form.string(field.get('apiVersion')),
      kind: form.string(field.get('kind')),
      deviceTypes: suited.isUnset
        ? undefined
        : form.items(suited).flatMap((item) => form.choice(item, typeNames) ?? []),
      description: form.string(field.get('description')),
      fields: readFields(form, field.get('fields'), featureGates),
    };
  });
}

function readFields(form: FormReader, field: Field, gates: readonly DriverGate[]): ParameterSchema['fields'] {
  if (field.isUnset) return undefined;
  return new Map(form.entries(field).map(([key, child]) => [key, readParameter(form, child, gates)]));
}

function readParameter(form: FormReader, field: Field, gates: readonly DriverGate[]): ParameterSchema {
  if (!form.object(field, PARAMETER_FIELDS)) return { type: 'any' };
  const type = form.choice(field.get('type'), PARAMETER_TYPES) ?? 'any';
  const values = form.values(field.get('values'), [type]);
  const [minimum, maximum] = ['minimum', 'maximum'].map((key) => readBound(form, field.get(key), type));
  if (minimum && maximum && minimum.nanos > maximum.nanos) form.report(field.get('maximum'), 'is less than minimum');
  return {
    type: type === 'int' ? 'integer' : type === 'bool' ? 'boolean' : type,
    description: form.string(field.get('description')),
    enum: values,
    minimum,
    maximum,
    featureGate: readGateUse(form, field.get('featureGate'), gates, values),
    fields: readFields(form, field.get('fields'), gates),
    items: field.has('items') ? readParameter(form, field.get('items'), gates) : undefined,
  };
}

function readBound(form: FormReader, field: Field, type: string): Quantity | undefined {
  if (field.isUnset) return undefined;
  if (type !== 'int' && type !== 'quantity') return form.report(field, 'is only for the types int and quantity');
  const bound = type === 'quantity' || field.integer !== undefined ? quantityOf(field.value) : undefined;
  return bound ?? form.report(field, `must be of type ${type}`);
}

function readGateUse(
  form: FormReader,
  field: Field,
  gates: readonly DriverGate[],
  values: readonly Scalar[] | undefined,
): ParameterSchema['featureGate'] {
  const gateIn = (use: Field): string | undefined =>
    gates.find(({ name }) => name === use.value)?.name ?? form.report(use, 'is not a key of featureGates');
  if (!isMap(field.value)) return field.isUnset ? undefined : gateIn(field);
  const byValue = field.entries().map(([value, use]): [string, string] => {
    if (values && !values.map(String).includes(value)) form.report(use, 'is not one of values');
    return [value, gateIn(use) ?? ''];
  });
  return new Map(byValue);
}
