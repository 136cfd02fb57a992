import { expect } from 'vitest';
import { applyTextEdits } from '../../server/src/manifest/edit/edit';
import { applyChange, editingAt } from '../support/check';
import { ROOT, dedent, relative } from '../support/project';

export const POD = 'apiVersion: v1\nkind: Pod\nmetadata:\n  name: app\nspec:\n';
export const CLAIM = 'apiVersion: resource.k8s.io/v1\nkind: ResourceClaim\nmetadata:\n  name: gpu\nspec:\n  devices:\n';

/** An object in flow style, on one line. */
export function object(type, name, rest = '', namespace = undefined) {
  const slash = type.lastIndexOf('/');
  const metadata = `{name: ${name}${namespace ? `, namespace: ${namespace}` : ''}}`;
  return `{apiVersion: ${type.slice(0, slash)}, kind: ${type.slice(slash + 1)}, metadata: ${metadata}${rest && `, ${rest}`}}\n`;
}

export const pod = (spec, namespace = undefined) => object('v1/Pod', 'app', `spec: {${spec}}`, namespace);
export const claim = (name, devices = '', namespace = undefined) =>
  object('resource.k8s.io/v1/ResourceClaim', name, `spec: {devices: {${devices}}}`, namespace);

export function completionsOf(source, options = {}) {
  const { editing, offset } = editingAt(source, options);
  return editing.completions(offset);
}

export const labelsOf = (source, options = {}) => completionsOf(source, options).map(({ label }) => label);

export const withDefaults = (snippet) => snippet.replace(/\$\{\d+:([^}]*)\}/g, '$1');

/** The text once a completion is accepted, with `$0` where the cursor ends up. */
export function accept(source, label) {
  const { editing, offset, text } = editingAt(source);
  const items = editing.completions(offset);
  const item = items.find((candidate) => candidate.label === label);
  expect(item, `offered: ${items.map((candidate) => candidate.label)}`).toBeDefined();
  const inserted = item.isSnippet ? withDefaults(item.edit.text).replace('$1', () => '$0') : item.edit.text;
  return applyTextEdits(text, [{ ...item.edit, text: inserted.includes('$0') ? inserted : `${inserted}$0` }]);
}

export function besideYamlExtension(source) {
  const { service, path, offset } = editingAt(source);
  service.configure({ projects: [{ roots: [ROOT] }], isCoveredByYamlExtension: () => true });
  const editing = service.editing(path);
  return { hover: editing.hover(offset)?.markdown, labels: editing.completions(offset).map(({ label }) => label) };
}

/** Each location as its file, and its text with the word before it. */
function shown(locations, files) {
  return locations.map(({ path, start, end }) => {
    const text = files.get(path);
    return `${relative(path)} ${/\w*\W*$/.exec(text.slice(0, start))[0]}<${text.slice(start, end)}>`;
  });
}

export function definitionsOf(source) {
  const { editing, offset, files } = editingAt(source);
  return shown(editing.definitions(offset), files);
}

export function referencesOf(source, includeDeclaration = true) {
  const { editing, offset, files } = editingAt(source);
  return shown(editing.references(offset, includeDeclaration), files);
}

export function refusalOf(source, newName) {
  const { editing, offset } = editingAt(source);
  return editing.rename(offset).to(newName).refused;
}

/** Expects the names marked `«so»`, and no other text, to change. */
export function checkRename(marked, newName, written = newName) {
  const each = (change) =>
    Object.fromEntries(Object.entries(marked).map(([name, text]) => [name, change(dedent(text))]));
  const before = each((text) => text.replace(/[«»]/g, ''));
  const { editing, offset } = editingAt(before);
  const change = editing.rename(offset).to(newName);
  expect(change.refused).toBeUndefined();
  expect({ ...each((text) => text.replace(/[«»]|\$0/g, '')), ...applyChange(change) }).toEqual(
    each((text) => text.replace(/«.*?»/g, written).replace('$0', '')),
  );
}
