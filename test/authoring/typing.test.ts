import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyTextEdits } from '../../server/src/manifest/edit/edit';
import { project } from '../support/project';
import { accept, withDefaults } from './support';

const manifests = () => ['shared-gpu', 'gang-job'].map((label) => accept('$0\n', label).replace('$0', ''));

test('each field of a manifest is offered while it is typed from top to bottom', () => {
  const { service, path } = project('');
  for (const text of manifests()) {
    for (const { 1: key, index } of text.matchAll(/(?<=^[ -]*)(?!app:)(\w+):/gm)) {
      for (const typed of [0, 2]) {
        service.open(path, text.slice(0, index + typed));
        const items = service.editing(path).completions(index + typed);
        expect(
          items.map(({ label }) => label),
          text.slice(0, index + typed),
        ).toContain(key);
      }
    }
  }
});

test('a field or value accepted on a new line leaves valid YAML', () => {
  const { service, path } = project('');
  const text = manifests().join('---\n');
  const lineEnds = [...text.matchAll(/(?<=^([ -]*)\w+: \S+)$/gm)];
  fc.assert(
    fc.property(fc.constantFrom(...lineEnds), fc.nat(), ({ 1: lead, index }, pick) => {
      const before = `${text.slice(0, index)}\n${' '.repeat(lead.length)}`;
      service.open(path, before + text.slice(index));
      const items = service.editing(path).completions(before.length);
      fc.pre(items.length > 0);
      const { edit } = items[pick % items.length];
      service.open(path, applyTextEdits(before + text.slice(index), [{ ...edit, text: withDefaults(edit.text) }]));
      expect(service.fileAt(path).documents.flatMap(({ problems }) => problems)).toEqual([]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('in damaged text nothing throws, and each completion stays on its line and touches the cursor', () => {
  const { service, path } = project('');
  const pieces = ['\n', '  ', '- ', ': ', '{', '[', ']', '"', "'", '|\n', '#', '&a ', '*a', '{{ .a }}', '{{ else }}', '\t', '\r\n', '😀']; // prettier-ignore
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom(...pieces)), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...manifests()), damage, (whole, edits) => {
      let [text, offset] = [whole, 0];
      for (const [at, length, piece] of edits) {
        const start = at % text.length;
        [text, offset] = [text.slice(0, start) + piece + text.slice(start + length), start + piece.length];
      }
      service.open(path, text);
      const editing = service.editing(path);
      editing.hover(offset);
      editing.references(offset, true);
      editing.rename(offset)?.to('other');
      for (const { edit } of editing.completions(offset)) {
        expect(edit.start <= offset && offset <= edit.end && !text.slice(edit.start, edit.end).includes('\n')).toBe(
          true,
        );
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
