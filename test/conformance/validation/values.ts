/** Values at and beside the limits that the server applies somewhere. */

const long = (...lengths: number[]): string[] => lengths.map((length) => 'a'.repeat(length));

export const INTEGERS = [
  -1, -1, 0, 0, 1, 2, 3, 30, 31, 33, 100, 101, 255, 256, 511, 512, 599, 600, 644, 1000, 1001, 3599, 65535, 65536, 86400,
  86401, 100000, 100001, 1e9, 1e9 + 1, 2 ** 31 - 1, 2 ** 31, 2 ** 32 + 1,
]; // prettier-ignore

export const TEXTS = [
  '', '', ' ', 'a', 'A', '0', '1a', 'a.b', 'a_b', 'a b', 'a/b', 'a/b/c', 'a:b', 'a=b', '-a', 'a-', 'a.', '.', '..', '../a',
  'a/../b', '..a', '/a', 'a/', 'é', '*', 'None', 'example.com/a', 'Example.com/a', 'example.com/A_1', 'kubernetes.io/a',
  'requests.example.com/a', '10.0.0.1', '010.0.0.1', '127.0.0.1', '::ffff:10.0.0.1', 'fd00::1', '10.0.0.1/8', '1.2', '50%',
  ...long(15, 16, 32, 33, 52, 53, 63, 64, 65, 253, 254),
]; // prettier-ignore

export const QUANTITIES = ['0', '-1', '1', '2', '3', '6', '100', '101', '1m', '500m', '1500m', '1n', '1Ki', '3Mi', '1Gi', '5Gi', '1Ti', '1e3', '1GB', '', 1, 0.5]; // prettier-ignore

export const PORTS_AND_SHARES = [-1, 0, 1, 65535, 65536, '', '80', 'http', 'Http', 'a--b', ...long(16), '0%', '1%', '100%', '101%', '-1%']; // prettier-ignore

export const SIZES = [0, 2, 3, 4, 5, 8, 9, 10, 11, 16, 17, 20, 21, 32, 33, 49, 64, 65, 128, 129];

export const OTHER_TYPES = ['text', 7, 1.5, true, ['text'], { key: 'text' }, [], {}];

/** By field name, for texts with a grammar or a set of values that the schema does not give. */
export const TEXTS_BY_FIELD: Record<string, string[]> = {
  action: ['Restart', 'RestartAllContainers', 'FailJob', 'Count'],
  clusterIP: ['None', '10.96.0.21', '10.96.0.256'],
  fieldPath: ['metadata.uid', 'metadata.labels', 'metadata.annotations', "metadata.annotations['A/b']", 'metadata.labels.app', "metadata.labels['a b']", "metadata.name['a']", 'spec.nodeName', 'spec.host', 'spec.restartPolicy', 'status.podIPs', 'status.hostIPs', 'status.phase'], // prettier-ignore
  operator: ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Equal'],
  recursiveReadOnly: ['Disabled', 'IfPossible'],
  resource: ['limits.memory', 'requests.ephemeral-storage', 'limits.hugepages-2Mi', 'limits.gpu', 'cpu'],
  restartPolicy: ['Always', 'Never', 'OnFailure'],
  schedule: ['* * * * *', '0 0 * * 7', '60 * * * *', '* * * *', '0 * * * * *', '@hourly', '@every 1h30m', '@every 1d', '@reboot', '5-1 * * * *', '*/0 * * * *', '0 0 L * ?', '0 0 ? * sun', '1,,2 3/2 * * *', 'TZ=UTC * * * * *'], // prettier-ignore
  seLinuxChangePolicy: ['MountOption'],
  succeededIndexes: ['0-7', '0-8', '3,1', '1-1', '1,1', '1-2-3', '7'],
  timeZone: ['UTC', 'utc', 'Local', 'Etc/GMT+1', 'europe/paris', 'Europe/Pariss', 'US/Eastern', 'CET', 'PST', '+01:00'],
  trafficDistribution: ['PreferClose', 'PreferSameNode'],
  version: ['1.0.0-rc.1+build', '01.0.0', 'v1.0.0', `1.0.0-${'a'.repeat(59)}`],
};

export const MAP_KEYS = ['cpu', 'memory', 'storage', 'gpu', 'ephemeral-storage', 'hugepages-1Gi', 'hugepages-x', 'deviceclass.resource.kubernetes.io/gpu', 'job-name']; // prettier-ignore
