import { driverCatalog } from '../../analysis/inventory';
import { settingOf } from '../../analysis/selectors';
import { decode, type Owner } from '../../apiserver/decoding/decode';
import { nearest } from '../../base/nearest';
import { code, didYouMean, fewListed } from '../../base/words';
import type { DriverSchema, ParametersKind } from '../../devices/driverSchema';
import { describedValues, formsMatching } from '../../devices/parameters';
import { Candidates } from '../../devices/selector/analysis';
import { SELECTOR_KINDS, selectorHoldersOf } from '../../devices/selector/written';
import { describeType, outsideValues } from '../../devices/values';
import { requestsOf } from '../../kube/claims';
import type { Field } from '../../kube/field';
import { formatQuantity, NANOS_PER_UNIT, quantityOf } from '../../kube/quantity';
import { isMap } from '../../kube/value';
import { changeKeyTo, changeTo } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import { isFinal } from '../../workspace/certainty';
import type { Rule, RuleContext, WorkspaceContext } from '../rule';
import { claimExample } from '../selectors/examples';
import { configOf, covered } from './covered';

const TYPE_FIELDS = ['apiVersion', 'kind'] as const;

/** Where a driver schema, or a message about one, has another word for a type. */
const TYPE_WORDS: Readonly<Record<string, string>> = { integer: 'int', boolean: 'bool', object: 'map' };

type Fields = Owner['fields'];

function holderOf(key: string, fields: Fields): string | undefined {
  return [...fields].find(([, child]) => child.fields?.has(key))?.[0];
}

function adviceOn(key: string, meant: string | undefined, fields: Fields): string {
  if (meant) return didYouMean(meant);
  const holder = holderOf(key, fields);
  if (holder) return ` It belongs under \`${holder}\`.`;
  return fields.size > 0 ? ` It has ${fewListed([...fields.keys()])}.` : '';
}

/** Such as `routes[0]`, from the object that has it. */
function nameIn(owner: Owner | undefined, { path }: Field): string {
  return path
    .slice(owner?.field.path.length)
    .map((step, i) => (i === 0 ? step : `[${step}]`))
    .join('');
}

function checkForm(
  parameters: Field,
  form: ParametersKind,
  driver: DriverSchema,
  { target, report }: RuleContext,
): void {
  // The driver adds fields from release to release, so one that we do not list may be right.
  const isGrowing = driver.open && driver.origin === 'bundled';
  for (const {
    is,
    field,
    schema,
    owners: [owner, outer],
  } of decode(parameters, form, target).mismatches) {
    const name = nameIn(owner, field);
    if (is === 'wrong-type' || is === 'invalid-quantity') {
      report(field, `The driver expects \`${name}\` to be ${describeType(TYPE_WORDS[schema.type] ?? schema.type)}.`);
    } else if (is === 'invalid-enum') {
      const { message, meant } = outsideValues(
        name,
        field.string ?? field.boolean ?? Number(field.value),
        schema.enum ?? [],
      );
      report(field, message, { fixes: changeTo(field, meant) });
    } else if (is === 'unknown-field' && owner && (outer || !TYPE_FIELDS.some((key) => key === name))) {
      const meant = nearest(
        name,
        [...owner.fields.keys()].filter((key) => !owner.field.has(key)),
      );
      if (isGrowing && !meant && !holderOf(name, owner.fields)) continue;
      const where = outer ? nameIn(outer, owner.field) : (form.kind ?? driver.name);
      const message = `\`${where}\` has no field \`${name}\`.${adviceOn(name, meant, owner.fields)}`;
      report(field, message, { on: 'key', fixes: changeKeyTo(field, meant) });
    }
  }
}

function checkRanges(parameters: Field, form: ParametersKind, { report }: RuleContext): void {
  for (const [field, { type, minimum, maximum }] of describedValues(parameters, form)) {
    const amount = type === 'quantity' || field.integer !== undefined ? quantityOf(field.value) : undefined;
    const isLow = amount && minimum && amount.nanos < minimum.nanos;
    if (!isLow && !(amount && maximum && amount.nanos > maximum.nanos)) continue;
    const [least, most] = [minimum, maximum].map(
      (bound) => bound && (type === 'quantity' ? formatQuantity(bound) : String(bound.nanos / NANOS_PER_UNIT)),
    );
    const range = least && most ? `from ${least} to ${most}` : least ? `at least ${least}` : `at most ${most}`;
    const name = typeof field.key === 'string' ? code(field.key) : 'each item';
    report(field, `The driver expects ${name} to be ${range}.`);
  }
}

/** The form that the parameters' `kind` and `apiVersion` pick. One that picks none is reported. */
function formOf(parameters: Field, driver: DriverSchema, context: RuleContext): ParametersKind | undefined {
  let forms = driver.parameters;
  for (const key of TYPE_FIELDS.toReversed()) {
    const field = parameters.get(key);
    if (field.isUnknown) return undefined;
    const matching = formsMatching(forms, key, parameters);
    if (matching.length > 0) {
      forms = matching;
      continue;
    }
    const choices = [...new Set(forms.flatMap((form) => form[key] ?? []))];
    const meant = nearest(field.string ?? '', choices);
    const subject = field.isUnset
      ? `needs its parameters to have ${key === 'kind' ? 'a' : 'an'} \`${key}\``
      : `takes no parameters with this \`${key}\``;
    if (field.isUnset || meant || !driver.open) {
      const fixes = changeTo(field, meant ?? (choices.length === 1 ? choices[0] : undefined));
      context.report(field, `\`${driver.name}\` ${subject}. Use ${fewListed(meant ? [meant] : choices, 'or')}.`, {
        fixes,
      });
    }
    return undefined;
  }
  return forms[0];
}

/** Reports an item of `config` whose form is for none of the driver's devices that its requests can get. */
function reportWrongDevices(
  object: KubeObject,
  entry: Field,
  driver: DriverSchema,
  form: ParametersKind,
  context: WorkspaceContext,
): boolean {
  const { deviceTypes, kind } = form;
  if (!deviceTypes || !isFinal(object, context.scope)) return false;
  const holders =
    object.kind === 'DeviceClass'
      ? selectorHoldersOf(object)
      : requestsOf(object).flatMap((request) => covered(request, entry));
  const types = holders
    .flatMap((holder) => new Candidates(settingOf(context.scope, object, holder)).types)
    .flatMap((type) => (type.driver === driver.name && type.deviceType ? [type.deviceType.name] : []));
  if (types.length === 0 || types.some((type) => deviceTypes.includes(type))) return false;
  const meant = driver.parameters.find((other) => types.every((type) => other.deviceTypes?.includes(type)))?.kind;
  const field = entry.at('opaque', 'parameters', 'kind');
  const message = `\`${kind ?? driver.name}\` configures devices of type ${fewListed(deviceTypes, 'or')}, and these are of type ${fewListed([...new Set(types)], 'or')}.`;
  context.report(field, meant ? `${message} Use \`${meant}\`.` : message, { fixes: changeTo(field, meant) });
  return true;
}

export const driverParameters: Rule = {
  name: 'driver-parameters',
  severity: 'warning',
  kinds: SELECTOR_KINDS,
  evidence: 'value',
  manual: {
    summary: 'Opaque parameters do not have the form that their driver takes, or are out of its range.',
    details: 'The API server and the scheduler pass them on unread, so the mistake shows only when the pod starts.',
    example: claimExample(
      'gpu.nvidia.com',
      `    config:
      - opaque:
          driver: gpu.nvidia.com
          parameters:
            apiVersion: resource.nvidia.com/v1beta1
            kind: GpuConfig
            sharing:
              strategy: Timeslicing
`,
    ),
  },
  checkInWorkspace(object, context) {
    for (const opaque of configOf(object).select('*', 'opaque')) {
      const parameters = opaque.get('parameters');
      const driver = driverCatalog(context.scope).forDriver(opaque.get('driver').string ?? '');
      if (!driver || driver.parameters.length === 0 || !isMap(parameters.value)) continue;
      const form = formOf(parameters, driver, context);
      if (!form || (opaque.parent && reportWrongDevices(object, opaque.parent, driver, form, context))) continue;
      checkForm(parameters, form, driver, context);
      checkRanges(parameters, form, context);
    }
  },
};
