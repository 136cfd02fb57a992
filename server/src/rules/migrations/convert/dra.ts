import type { Field } from '../../../kube/field';
import { isMap } from '../../../kube/value';
import { claimSpecOf } from '../../../workspace/references';
import type { Rewrite } from '../rewrite';
import type { Convert } from './conversion';

const EXACT_FIELDS = new Set(['deviceClassName', 'selectors', 'allocationMode', 'count', 'adminAccess', 'tolerations', 'capacity']); // prettier-ignore

/** What stands directly on a request up to v1beta1, and under `exactly` since. */
export function flatFieldsOf(request: Field): Field[] {
  return request.entries().flatMap(([key, field]) => (EXACT_FIELDS.has(key) ? [field] : []));
}

export function nestUnderExactly(rewrite: Rewrite, request: Field): Rewrite {
  for (const field of flatFieldsOf(request)) rewrite.move(field, request.at('exactly', String(field.key)));
  return rewrite;
}

/** v1alpha3 gave a capacity as a quantity alone. */
export function bareCapacitiesOf(device: Field): Field[] {
  const entries = device.get('capacity').entries();
  return entries.flatMap(([, amount]) => (amount.string !== undefined || amount.number !== undefined ? [amount] : []));
}

/** Dumps of the old versions spell out empty values, which v1 takes for choices. */
function removeIfEmpty(rewrite: Rewrite, field: Field): void {
  const { value } = field;
  if (!value || (Array.isArray(value) && value.length === 0)) rewrite.remove(field);
}

export const convertClaim: Convert = (rewrite, object) => {
  const spec = claimSpecOf(object);
  if (spec.get('controller').value)
    rewrite.block('allocation by a `controller` ended in 1.32, and its driver must now publish ResourceSlices');
  else rewrite.remove(spec.get('controller'));
  for (const request of rewrite.maps(spec, 'devices', 'requests', '*')) {
    if (request.get('firstAvailable').isUnset) nestUnderExactly(rewrite, request);
    else for (const field of flatFieldsOf(request)) removeIfEmpty(rewrite, field);
  }
};

export const convertClass: Convert = (rewrite, { root }) => {
  if (!root.at('spec', 'suitableNodes').isUnset)
    rewrite.block('`suitableNodes` ended in 1.32, and without it the class is not limited to those nodes');
};

export const convertSlice: Convert = (rewrite, { root, version }) => {
  const spec = root.get('spec');
  for (const key of ['allNodes', 'nodeName']) removeIfEmpty(rewrite, spec.get(key));
  for (const device of rewrite.maps(spec, 'devices', '*')) {
    const basic = device.get('basic');
    const amounts = version === 'v1alpha3' ? rewrite.select(basic, 'capacity', '*') : [];
    for (const amount of amounts) {
      if (typeof amount.key === 'string' && !isMap(amount.value))
        rewrite.add({ op: 'move', path: amount.path, to: [...amount.path, 'value'] });
    }
    rewrite.lift(basic);
  }
};
