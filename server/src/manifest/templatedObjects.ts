import type { Field } from '../kube/field';
import type { KubeObject } from './objects';
import { asksForVersion } from './template/branches';

/** A chart that serves several releases picks the version, and the shape with it. Its old branch is no mistake. */
export function templateChoosesVersion({ document, root }: KubeObject): boolean {
  const version = root.get('apiVersion');
  if (version.isUnknown || document.enclosing.some(asksForVersion)) return true;
  if (!document.templated) return false;
  const above = document.text.slice(0, document.spanOf(version.path).start);
  if (/\bif\b[^}]*(\.Capabilities|semverCompare)/.test(above)) return true;
  const trunk = document.trunk ?? document;
  return [trunk, ...trunk.branches].some((reading) => reading.root.at(...version.path).value !== version.value);
}

/** Whether a template writes or hides whole lines of the `spec`, where a rewrite would miss them. */
export function templateShapesSpec(object: KubeObject): boolean {
  return templateShapes(object, object.root.get('spec'));
}

export function templateShapes({ document }: KubeObject, field: Field): boolean {
  if (!document.partial) return false;
  const { start, end } = document.extentOf(field.path);
  const followedByOutput = /^.*\s*\n\s*\{[{%](?!-?\s*end)/.test(document.text.slice(end));
  return followedByOutput || /^\s*\{[{%]/m.test(document.text.slice(start, end));
}
