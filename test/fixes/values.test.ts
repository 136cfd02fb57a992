import { describe, expect, test } from 'vitest';
import { checkFix, checkFixAll } from '../support/check';
import { offersFor, pod } from './support';

describe('a quantity is respelled safely only if it has one reading', () => {
  test.each([
    ['cpu: 500mi', ['unsafe: Change to 500m']],
    ['cpu: 500 M', ['unsafe: Change to 500m']],
    ['cpu: 500 m', ['safe: Change to 500m']],
    ['cpu: 2 gi', []],
    ['memory: 512 m', ['unsafe: Change to 512Mi', 'unsafe: Change to 512M']],
    ['memory: 40GB', ['unsafe: Change to 40Gi', 'unsafe: Change to 40G']],
    ['memory: 512mi', ['safe: Change to 512Mi']],
    ['ephemeral-storage: 8Gib', ['safe: Change to 8Gi']],
    ['example.com/link: 8Gib', ['unsafe: Change to 8Gi']],
    ['example.com/link: 512 m', ['unsafe: Change to 512m']],
    ['example.com/link: 8 Gi', ['safe: Change to 8Gi']],
  ])('%s', (limit, offers) => {
    expect(offersFor(pod('', `      resources:\n        limits:\n          ${limit}\n`))).toEqual(offers);
  });
});

describe("a number in a Secret's data", () => {
  const secret = (body) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n${body}`;
  const PIN = secret('data:\n  pin: 1234 # door\n');

  test('is never quoted safely, since that is base64 for other bytes', () => {
    checkFixAll(
      secret('data:\n  pin: 1234\n  flag: true\nstringData:\n  a: 0x10\n'),
      secret('data:\n  pin: 1234\n  flag: true\nstringData:\n  a: "0x10"\n'),
    );
  });

  test('is encoded', () => {
    expect(checkFix(PIN, secret('data:\n  pin: MTIzNA== # door\n')).safety).toBe('unsafe');
  });

  test('or moves to stringData', () => {
    checkFix(PIN, secret('data: {}\nstringData:\n  pin: "1234" # door\n'), { title: /stringData/ });
  });
});

describe('a file mode in quotes', () => {
  const withMode = (mode) =>
    pod(`  volumes:\n    - name: a\n      secret: { secretName: a, defaultMode: "${mode}" }\n`);

  test('has two readings, the likelier first', () => {
    expect(offersFor(withMode('644'))).toEqual([
      'unsafe: Change to 420, which is the octal mode 0644',
      'unsafe: Remove the quotes (644 is then decimal)',
    ]);
    expect(offersFor(withMode('420'))[0]).toBe('unsafe: Remove the quotes (420 is then decimal)');
  });

  test('has one if it cannot be octal', () => expect(offersFor(withMode('384'))).toEqual(['safe: Remove the quotes']));
});

test('quotes that leave the value wrong are no safe fix', () => {
  expect(offersFor(pod('  restartPolicy: no\n'))).toEqual(['unsafe: Quote no']);
  expect(offersFor(pod('', '', '  creationTimestamp: 2026\n'))).toEqual([]);
});

test('of two spellings of a field, neither is renamed safely', () => {
  expect(offersFor(pod('  hostusers: true\n  host_users: false\n'))).toEqual([
    'unsafe: Rename to hostUsers',
    'unsafe: Rename to hostUsers',
  ]);
});

// The map is the form of 1.37, and a fix that leads back is never safe.
test.each(['{ all: {} }', '{ all: false }', '{ all: {}, single: {} }'])(
  'the fix for disruptionMode: %s is unsafe',
  (mode) => {
    const group = `apiVersion: scheduling.k8s.io/v1alpha2\nkind: PodGroup\nmetadata:\n  name: a\nspec:\n  schedulingPolicy: { gang: { minCount: 2 } }\n  disruptionMode: ${mode}\n`;
    expect(offersFor(group)).toContain('unsafe: Set `disruptionMode` to `PodGroup`');
  },
);
