import { code, didYouMean, listed } from '../../../base/words';
import type { Field } from '../../../kube/field';
import { allOf, mustNot, qualifiedName } from '../../../kube/names';
import { nearest } from '../../../base/nearest';
import { isExtendedResource } from '../../../kube/pod/resources';
import { containersOf } from '../../../kube/podSpecs';
import { NANOS_PER_UNIT, formatQuantity, parseQuantity, quantityOf } from '../../../kube/quantity';
import type { Checker } from '../checker';
import { rename, write } from '../../../manifest/edit/fix';

const POD_LEVEL = ['cpu', 'memory'];
const STANDARD = [...POD_LEVEL, 'ephemeral-storage'];
const HUGE_PAGES = 'hugepages-';
const NANOS_PER_MILLI = 1_000_000n;

const isHugePages = (name: string): boolean => name.startsWith(HUGE_PAGES);

export const extendedResourceName = allOf(qualifiedName, mustNot(/^requests\./, 'must not start with "requests."'));

/** In billionths, after the server has rounded up to thousandths. */
function amountOf(field: Field): bigint | undefined {
  const nanos = field.value === null ? 0n : quantityOf(field.value)?.nanos;
  return nanos === undefined || nanos < 0n
    ? nanos
    : ((nanos + NANOS_PER_MILLI - 1n) / NANOS_PER_MILLI) * NANOS_PER_MILLI;
}

const shown = (field: Field): string => String(field.value ?? 0);

function checkName(name: string, field: Field, podLevel: boolean, c: Checker): void {
  const standard = podLevel ? POD_LEVEL : STANDARD;
  if (standard.includes(name) || isHugePages(name) || (name.includes('/') && !podLevel)) return;
  const meant = nearest(name, standard) ?? standard.find((known) => known.startsWith(name) || known.endsWith(name));
  const choices = `Use ${listed([...standard, 'hugepages-SIZE'], 'or')}${podLevel ? '' : ", or a vendor's name such as `nvidia.com/gpu`"}.`;
  const certain = meant !== undefined && name !== 'gpu' && !field.parent?.has(meant);
  const message = `${code(name)} is not a resource of a ${podLevel ? 'whole pod' : 'container'}.${didYouMean(certain ? meant : undefined, choices)}`;
  const fixes = certain ? [rename(field, meant)] : [];
  c.add('invalid-resources', field, message, { on: 'key', evidence: 'value', fixes });
}

export function checkAmounts(amounts: Field, podLevel: boolean, c: Checker): void {
  c.keys(amounts, (name) => (isExtendedResource(name) ? extendedResourceName : qualifiedName)(name));
  for (const [name, field] of amounts.entries()) {
    checkName(name, field, podLevel, c);
    const amount = amountOf(field);
    if (amount === undefined) continue;
    if (amount < 0n) c.invalid(field, `${code(name)} must not be negative.`);
    else if (isExtendedResource(name) && amount % NANOS_PER_UNIT !== 0n)
      c.invalid(field, `${code(name)} comes in whole units only.`);
    else if (isHugePages(name)) {
      const page = parseQuantity(name.slice(HUGE_PAGES.length))?.nanos;
      if (!page || page < 0n || page % NANOS_PER_UNIT !== 0n)
        c.add('invalid-resources', field, `${code(name)} must end in a page size, as \`hugepages-2Mi\` does.`, {
          on: 'key',
        });
      else if (((amount + NANOS_PER_UNIT - 1n) / NANOS_PER_UNIT) % (page / NANOS_PER_UNIT) !== 0n)
        c.invalid(field, `${code(name)} must be a whole number of pages.`);
    }
  }
}

function checkRequirements(resources: Field, podLevel: boolean, c: Checker): void {
  const [requests, limits] = [resources.get('requests'), resources.get('limits')];
  checkAmounts(requests, podLevel, c);
  checkAmounts(limits, podLevel, c);
  for (const [name, request] of requests.entries()) {
    const limit = limits.get(name);
    const [wanted, allowed] = [amountOf(request), amountOf(limit)];
    const exact = isExtendedResource(name) || isHugePages(name);
    if (podLevel && name.includes('/')) continue;
    if (wanted === undefined || (allowed !== undefined && allowed < 0n)) continue;
    if (allowed === undefined ? exact && !limit.isUnknown : exact ? wanted !== allowed : wanted > allowed) {
      const raise = write(
        `Set the limit to ${code(shown(request))}`,
        limit,
        request.value ?? 0,
        allowed === undefined ? 'unsafe' : 'on-request',
      );
      const message = exact
        ? `${code(name)} cannot be overcommitted, so it needs a limit equal to this request.`
        : `The request for ${code(name)}, ${shown(request)}, is above its limit, ${shown(limit)}.`;
      const lower =
        allowed === undefined ? [] : [write(`Set the request to ${code(shown(limit))}`, request, limit.value ?? 0)];
      c.add('invalid-resources', request, message, { fixes: [raise, ...lower], related: c.linkTo(limit, 'The limit') });
    }
  }
}

function checkHugePagesHaveCompany(resources: Field, c: Checker): void {
  const [requests, limits] = [resources.get('requests'), resources.get('limits')];
  const pages = [...limits.entries(), ...requests.entries()].find(([name]) => isHugePages(name));
  if (
    pages &&
    POD_LEVEL.every((name) => requests.get(name).value === undefined && limits.get(name).value === undefined)
  )
    c.add('invalid-resources', pages[1], 'Huge pages need a request or limit for `cpu` or `memory` beside them.');
}

export function checkContainerResources(resources: Field, c: Checker): void {
  if (!resources.isSet) return;
  checkRequirements(resources, false, c);
  checkHugePagesHaveCompany(resources, c);
}

/** The most that the containers take at one time: sidecars keep running, other init containers take turns. */
function peak(spec: Field, amountIn: (resources: Field) => Field): bigint {
  const amount = (container: Field): bigint => amountOf(amountIn(container.get('resources'))) ?? 0n;
  let [running, most] = [0n, 0n];
  for (const init of spec.get('initContainers').items()) {
    if (running + amount(init) > most) most = running + amount(init);
    if (init.get('restartPolicy').value === 'Always') running += amount(init);
  }
  for (const container of spec.get('containers').items()) running += amount(container);
  return running > most ? running : most;
}

/** The budget of the whole pod must hold what its containers ask for. */
export function checkPodResources(spec: Field, c: Checker): void {
  const resources = spec.get('resources');
  if (!resources.isSet) return;
  const [requests, limits] = [resources.get('requests'), resources.get('limits')];
  checkRequirements(resources, true, c);
  if (resources.get('claims').isSet)
    c.conflict(resources.get('claims'), "`claims` belongs in a container's `resources`, not in the pod's.");

  // A Pod, unlike a template, has its missing requests filled in before it is checked.
  const isPod = c.object.kind === 'Pod';
  const lends = (container: Field): boolean =>
    POD_LEVEL.some((name) => container.select('resources', '*', name).length > 0);
  if (!isPod || !containersOf(spec).some(lends)) checkHugePagesHaveCompany(resources, c);
  const checkHolds = (name: string, budget: Field, list: 'requests' | 'limits'): void => {
    const total = peak(spec, (own) => own.at(isPod && own.at(list, name).value === undefined ? 'limits' : list, name));
    if (total <= (amountOf(budget) ?? total)) return;
    const sum = formatQuantity({ nanos: total, format: name === 'cpu' ? 'decimal' : 'binary' });
    c.add(
      'invalid-resources',
      budget,
      `The containers' ${list} for ${code(name)} come to ${sum}, more than the pod's ${shown(budget)}.`,
    );
  };
  for (const [name, request] of requests.entries()) checkHolds(name, request, 'requests');
  for (const [name, limit] of limits.entries()) {
    if (isHugePages(name)) checkHolds(name, limit, 'limits');
    else if (isPod && requests.get(name).value === undefined) checkHolds(name, limit, 'requests');
    const allowed = amountOf(limit);
    if (allowed === undefined || allowed < 0n) continue;
    for (const own of spec.select('containers', '*', 'resources', 'limits', name)) {
      if ((amountOf(own) ?? 0n) > allowed)
        c.add('invalid-resources', own, `This limit for ${code(name)} is above the pod's, ${shown(limit)}.`);
    }
  }
}
