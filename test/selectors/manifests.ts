import { stringify } from 'yaml';
import { device, pool } from '../samples/slices';

/** Spells out `G` and `GC`, NVIDIA's attributes and capacity; `N`, DRANET's; `S`, the standard ones; and `X`, `XC`. */
export function expand(expression) {
  const domains = { G: 'gpu.nvidia.com', N: 'dra.net', S: 'resource.kubernetes.io', X: 'cards.example.org' };
  return expression.replace(
    /(?<![\w"'])([GNSX])(C?)(?![\w"'])/g,
    (_, domain, capacity) => `device.${capacity ? 'capacity' : 'attributes'}["${domains[domain]}"]`,
  );
}

const selectorsOf = (expressions) => [expressions].flat().map((text) => ({ cel: { expression: expand(text) } }));

export const documents = (...objects) => objects.map((object) => stringify(object, { lineWidth: 0 })).join('---\n');

const resource = (kind, name, spec) => ({ apiVersion: 'resource.k8s.io/v1', kind, metadata: { name }, spec });

export const deviceClass = (name, expressions) =>
  resource('DeviceClass', name, { selectors: selectorsOf(expressions) });

export const request = (deviceClassName, expressions = [], rest = {}) => ({
  deviceClassName,
  ...(expressions.length > 0 && { selectors: selectorsOf(expressions) }),
  ...rest,
});

export const claimOf = (devices) => resource('ResourceClaim', 'claim', { devices });

export const claim = (...wanted) => claimOf({ requests: [{ name: 'one', exactly: request(...wanted) }] });

/** With no class, the selectors are a DeviceClass's own. */
export const withSelectors = (className, expressions) =>
  className ? claim(className, expressions) : deviceClass('mine', expressions);

export const slice = (driver, ...devices) =>
  pool(
    driver,
    'node-a',
    devices.map((parts, i) => device(`d${i}`, ...[parts].flat())),
  )[0];

/** Fit has tests of its own. */
export const withoutFit = (findings) => findings.filter(({ rule }) => !/fit|allocation/.test(rule));
