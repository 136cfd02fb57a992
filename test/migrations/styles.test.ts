import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isCollection, isMap, parseAllDocuments, stringify } from 'yaml';
import { objectsIn } from '../conformance/migrations/case';
import { CASES, textOf } from '../conformance/migrations/cases';
import { notesIn, printDocuments, styles } from '../edit/styles';
import { findingsOf, fixedTexts } from '../support/check';

const numRuns = Number(process.env.KUBEFIT_RUNS ?? 50);
const cases = fc.constantFrom(...CASES.filter(({ fix }) => fix !== 'none'));
const fixed = (text) => fixedTexts(text, { unsafe: true })['main.yaml'];
const expectedOf = (objects) => objectsIn(fixed(textOf(objects)));

const placesIn = (value, path = []) =>
  typeof value === 'object'
    ? [{ path, value }, ...Object.entries(value).flatMap(([key, item]) => placesIn(item, [...path, key]))]
    : [{ path, value }];

function sourceOf(text, node) {
  const last = (inner) =>
    isCollection(inner) && !inner.flow ? last(isMap(inner) ? inner.items.at(-1).value : inner.items.at(-1)) : inner;
  return text.slice(node.range[0], last(node).range[1]).trimEnd();
}

/** The source of each largest node whose value and place the fixes left alone, before and after. */
function untouchedSources(before, after) {
  const compare = (old, now) => {
    if (isDeepStrictEqual(old.toJSON(), now.toJSON())) return [[sourceOf(before, old), sourceOf(after, now)]];
    if (!isCollection(old) || !isCollection(now)) return [];
    const keys = isMap(old) ? old.items.map(({ key }) => key.value) : old.items.map((_, i) => i);
    return keys.flatMap((key) => (now.has(key) ? compare(old.get(key, true), now.get(key, true)) : []));
  };
  const [olds, nows] = [before, after].map((text) =>
    parseAllDocuments(text, { version: '1.1' }).map(({ contents }) => contents),
  );
  const identity = (root) => `${root.get('kind')} ${root.getIn(['metadata', 'name'])}`;
  return olds.flatMap((old) =>
    compare(
      old,
      nows.find((now) => identity(now) === identity(old)),
    ),
  );
}

test('in every style, fixes converge on one result, and keep the comments and all untouched text', () => {
  fc.assert(
    fc.property(cases, styles, ({ objects }, style) => {
      const before = printDocuments(objects, style);
      const after = fixed(before);
      const story = `${before}\n=====\n${after}`;
      expect(objectsIn(after), story).toEqual(expectedOf(objects));
      expect(fixed(after), story).toBe(after);
      expect(notesIn(after), story).toEqual(notesIn(before));
      if (before.includes('\n')) expect(after, story).not.toMatch(style.crlf ? /(?<!\r)\n/ : /\r/);
      for (const [old, now] of untouchedSources(before, after)) expect(now, story).toBe(old);
    }),
    { seed: 7, numRuns: 3 * numRuns },
  );
});

test('a fix never changes what an alias stands for, and says so if that stops it', () => {
  fc.assert(
    fc.property(
      cases.filter(({ objects }) => objects.length === 1),
      fc.nat(),
      ({ objects: [object] }, pick) => {
        const shared = placesIn(object).filter(({ value }) => typeof value === 'object');
        const { value } = shared[pick % shared.length];
        const items = [object, { apiVersion: 'example.com/v1', kind: 'Copy', of: value }];
        const after = fixed(
          stringify({ apiVersion: 'v1', kind: 'List', items }, { version: '1.1', directives: false }),
        );
        const [list, ...added] = objectsIn(after);
        expect(list.items[1].of, after).toEqual(value);
        if (isDeepStrictEqual([list.items[0], ...added], expectedOf([object]))) return;
        expect(
          findingsOf(after)
            .map(({ message }) => message)
            .join('\n'),
          after,
        ).toMatch(/No fix is offered, because .* alias/);
      },
    ),
    { seed: 7, numRuns },
  );
});

test('fixing a template and then filling it in gives what the other order gives', () => {
  const PLACEHOLDER = '{{ .Values.it }}';
  fc.assert(
    fc.property(
      cases.filter(({ objects }) => objects.length === 1),
      fc.nat(),
      ({ objects: [object] }, pick) => {
        const places = placesIn(object).filter(({ path }) => path.length > 1);
        fc.pre(places.length > 0);
        const { path, value } = places[pick % places.length];
        const template = structuredClone(object);
        path.slice(0, -1).reduce((holder, key) => holder[key], template)[path.at(-1)] = 'PLACEHOLDER';
        const after = fixed(textOf([template]).replace('PLACEHOLDER', PLACEHOLDER));
        expect(objectsIn(fixed(after.replace(PLACEHOLDER, () => JSON.stringify(value)))), after).toEqual(
          expectedOf([object]),
        );
      },
    ),
    { seed: 7, numRuns },
  );
});
