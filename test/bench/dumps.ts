import { stringify } from 'yaml';
import { fleet, fleetClaim, fleetObjects } from './fleet';

export const CLAIM = stringify(fleetClaim('70000Mi'), { lineWidth: 0 });

/** A fleet as `kubectl get -o yaml` or `-o json` prints it. */
export function dump(nodes, format) {
  const items = fleetObjects(fleet(nodes));
  if (format === 'json') return JSON.stringify({ apiVersion: 'v1', items, kind: 'List' }, null, 4);
  const options = { indentSeq: false, aliasDuplicateObjects: false, version: '1.1' };
  return `apiVersion: v1\nitems:\n${items.map((item) => stringify([item], options)).join('')}kind: List\n`;
}
