import { code } from '../../../base/words';
import type { Field } from '../../../kube/field';
import {
  allOf,
  attributeWithDomain,
  attributeWithLowerCaseDomain,
  byteLength,
  dnsLabel,
  dnsSubdomain,
  driverName,
  mustNot,
  prefixedName,
} from '../../../kube/names';
import { containsUnknown, isMap, type Value } from '../../../kube/value';
import type { Check, Checker, TypeChecks } from '../checker';
import { remove } from '../../../manifest/edit/fix';
import { checkTemplateMetadata } from '../metadata';
import { extendedResourceName } from '../pods/resources';
import { isBlank, isGiven, namesIn } from '../presence';
import { subject } from '../wording';

const MOST_ENTRIES = 32;
const PARAMETERS_LIMIT = 10 * 1024;
/** In v1beta1 these sit on the request itself. */
const FLAT_FIELDS = ['selectors', 'allocationMode', 'count', 'adminAccess', 'tolerations', 'capacity'];

/** The bytes of a value as kubectl sends it: without spaces, and with "<", ">" and "&" escaped. */
function jsonSize(value: Value): number {
  const text = JSON.stringify(value, (_, item: unknown) => (typeof item === 'bigint' ? Number(item) : item));
  return byteLength(text) + 5 * (text.match(/[<>&]/g)?.length ?? 0);
}

/** What `exactly` and an entry of `firstAvailable` have in common. */
const checkDemand: Check = (demand, c) => {
  const count = demand.get('count');
  c.required(demand.get('deviceClassName'), dnsSubdomain);
  c.atMost(demand.get('selectors'), MOST_ENTRIES);
  if (demand.get('allocationMode').value === 'All' && count.value !== 0)
    c.forbidBeside(count, demand.get('allocationMode'), 'with `allocationMode: All`');
  else c.optionalRange(count, 1);
  c.atMost(demand.get('derivedAttributes'), MOST_ENTRIES);
  c.unique(namesIn(demand.get('derivedAttributes')));
};

/** An attribute is derived only to be compared, so some constraint on its request must name it. */
function checkDerivedAttributes(claim: Field, c: Checker): void {
  const constraints = claim.get('constraints');
  if (containsUnknown(constraints.value)) return;
  for (const request of claim.select('requests', '*')) {
    const own = request.get('name');
    for (const demand of [request, request.get('exactly'), ...request.select('firstAvailable', '*')]) {
      const names = [own.string, `${own.string}/${demand.get('name').string}`];
      const covers = (constraint: Field): boolean =>
        isBlank(constraint.get('requests')) ||
        constraint.select('requests', '*').some(({ string }) => names.includes(string));
      const compared = constraints
        .items()
        .filter((constraint) => own.isUnknown || demand.get('name').isUnknown || covers(constraint))
        .map((constraint) => constraint.get('matchAttribute').string ?? constraint.get('distinctAttribute').string);
      for (const name of demand.select('derivedAttributes', '*', 'name'))
        if (name.string && !compared.includes(name.string))
          c.conflict(
            name,
            `No constraint on this request compares ${code(name.string)}. Name it in a \`matchAttribute\` or \`distinctAttribute\`.`,
          );
    }
  }
}

function checkRequestNames(references: Field, requests: Field, c: Checker): void {
  c.atMost(references, MOST_ENTRIES);
  c.unique(references.items());
  if (!references.isSet) return;
  const alternatives = requests.select('*', 'firstAvailable');
  const names = [...namesIn(requests), ...alternatives.flatMap(namesIn)];
  const known = [
    ...namesIn(requests).map((name) => name.string ?? ''),
    ...alternatives.flatMap((list) => namesIn(list).map((name) => `${list.parent?.get('name').string}/${name.string}`)),
  ];
  const certain = names.every((name) => name.string && !dnsLabel(name.string));
  for (const reference of references.items()) {
    if (c.required(reference) && certain && !known.includes(reference.string ?? ''))
      c.undeclared(reference, known, 'request', '`devices.requests`');
  }
}

export const claimChecks: TypeChecks = {
  // A claim may be empty. Its entry is here so that its parts are visited.
  'resource.ResourceClaim': () => {},
  'resource.ResourceClaimTemplate': (template, c) => checkTemplateMetadata(template.at('spec', 'metadata'), c),
  'resource.DeviceClaim'(claim, c) {
    const requests = claim.get('requests');
    for (const key of ['requests', 'constraints', 'config']) c.atMost(claim.get(key), MOST_ENTRIES);
    c.unique(namesIn(requests));
    for (const entry of [...claim.get('constraints').items(), ...claim.get('config').items()])
      checkRequestNames(entry.get('requests'), requests, c);
    checkDerivedAttributes(claim, c);
  },
  'resource.DeviceDerivedAttribute'(attribute, c) {
    c.required(attribute.get('name'), attributeWithDomain);
    c.required(attribute.get('expression'));
  },
  'resource.DeviceRequest'(request, c) {
    const alternatives = request.get('firstAvailable');
    const flat = c.object.version === 'v1beta1';
    c.required(request.get('name'), dnsLabel);
    if (flat && isBlank(alternatives)) checkDemand(request, c);
    else c.exactlyOne(request, [flat ? 'deviceClassName' : 'exactly', 'firstAvailable'], isGiven);
    c.atMost(alternatives, 8);
    c.unique(namesIn(alternatives));
    if (flat && isGiven(alternatives) && isBlank(request.get('deviceClassName')))
      for (const field of FLAT_FIELDS.map((key) => request.get(key))) {
        if (field.isSet && field.value !== 0 && field.value !== '')
          c.clash(
            field,
            alternatives,
            `${subject(field)} belongs in the entries of \`firstAvailable\`, not beside it.`,
            remove(field),
          );
      }
  },
  'resource.ExactDeviceRequest': checkDemand,
  'resource.DeviceSubRequest'(request, c) {
    c.required(request.get('name'), dnsLabel);
    checkDemand(request, c);
  },
  'resource.DeviceSelector': (selector, c) => c.required(selector.get('cel')),
  'resource.CELDeviceSelector': (selector, c) => c.required(selector.get('expression')),
  'resource.DeviceConstraint'(constraint, c) {
    const [match, distinct] = [constraint.get('matchAttribute'), constraint.get('distinctAttribute')];
    if (match.isUnset && distinct.isUnset) c.exactlyOne(constraint, ['matchAttribute', 'distinctAttribute']);
    const isStrict = c.target.release.behaviour.hasStrictAttributeNames;
    c.name(match, isStrict || c.isTakenOver ? attributeWithLowerCaseDomain : attributeWithDomain);
    if (isStrict) c.name(distinct, attributeWithLowerCaseDomain);
    // Given both, the server reads only the first.
    else if (match.isUnset) c.name(distinct, attributeWithDomain);
  },
  'resource.DeviceClaimConfiguration': (config, c) => c.required(config.get('opaque')),
  'resource.DeviceClassConfiguration': (config, c) => c.required(config.get('opaque')),
  'resource.OpaqueDeviceConfiguration'(opaque, c) {
    const parameters = opaque.get('parameters');
    c.required(opaque.get('driver'), driverName);
    if (parameters.isUnset) c.required(parameters);
    else if (!isMap(parameters.value)) c.invalid(parameters, '`parameters` must be a map of fields.');
    else if (!containsUnknown(parameters.value) && jsonSize(parameters.value) > PARAMETERS_LIMIT)
      c.add(
        'limit-exceeded',
        parameters,
        `\`parameters\` takes ${jsonSize(parameters.value)} bytes as JSON, and the limit is 10 KiB.`,
      );
  },
  'resource.DeviceClass'(deviceClass, c) {
    const spec = deviceClass.get('spec');
    c.atMost(spec.get('selectors'), MOST_ENTRIES);
    c.atMost(spec.get('config'), MOST_ENTRIES);
    const ownDomain = mustNot(/kubernetes\.io\//, 'must not use a domain of Kubernetes');
    c.name(spec.get('extendedResourceName'), allOf(prefixedName, extendedResourceName, ownDomain));
  },
};
