import { TEMPLATED } from '../../manifest/edit/refusal';
import type { KubeObject } from '../../manifest/objects';
import type { Scope } from '../../workspace/scope';
import type { Convert } from './convert/conversion';
import { Rewrite, isWritten } from './rewrite';
import { templateShapesSpec } from '../../manifest/templatedObjects';

/** Takes an object to another version of its kind. */
export function migration(object: KubeObject, apiVersion: string, convert: Convert | undefined, scope: Scope): Rewrite {
  const field = object.root.get('apiVersion');
  const rewrite = new Rewrite().set(field, apiVersion);
  if (!isWritten(field)) return rewrite.block('the object has no `apiVersion` of its own');
  return reshaped(rewrite, object, convert, !object.document.partial && !scope.isWhole(object));
}

/** Gives a patch the new shape, and leaves its `apiVersion`, which it may not have. */
export function convertPatch(patch: KubeObject, convert: Convert | undefined): Rewrite {
  return reshaped(new Rewrite(), patch, convert, true);
}

function reshaped(rewrite: Rewrite, object: KubeObject, convert: Convert | undefined, isPatch: boolean): Rewrite {
  if (!convert) return rewrite;
  const { document } = object;
  if (document.brokenAt !== undefined && !document.templated) return rewrite.block('the document has a syntax error');
  if (templateShapesSpec(object)) return rewrite.block(TEMPLATED);
  convert(rewrite, object, isPatch);
  return rewrite;
}

export function migrationTitle(apiVersion: string): string {
  return `Migrate to ${apiVersion}`;
}

export function sentences(...parts: (string | undefined | false)[]): string {
  return parts.filter(Boolean).join(' ');
}
