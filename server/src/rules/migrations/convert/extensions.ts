import type { Field } from '../../../kube/field';
import { isMap } from '../../../kube/value';
import type { Rewrite } from '../rewrite';
import type { Convert } from './conversion';

export const convertWebhooks: Convert = (rewrite, { root }, isPatch) => {
  rewrite.lose('the old defaults are written out, and each webhook must have no side effects in a dry run');
  const webhooks = rewrite.maps(root, 'webhooks', '*');
  const names = webhooks.flatMap((webhook) => webhook.get('name').string ?? []);
  if (new Set(names).size < names.length) rewrite.block('each webhook now needs a name of its own');
  for (const webhook of webhooks) {
    const effects = webhook.get('sideEffects');
    if (effects.string === 'Some') rewrite.block('`sideEffects: Some` is no longer allowed');
    if (effects.string === 'Unknown') rewrite.set(effects, 'None');
    if (isPatch) continue;
    rewrite
      .setDefault(effects, 'None')
      .setDefault(webhook.get('admissionReviewVersions'), ['v1beta1'])
      .setDefault(webhook.get('failurePolicy'), 'Ignore')
      .setDefault(webhook.get('matchPolicy'), 'Exact')
      .setDefault(webhook.get('timeoutSeconds'), 30);
  }
};

/** What a v1beta1 definition could give once for all versions, and its name within a version. */
const PER_VERSION = {
  validation: 'schema',
  subresources: 'subresources',
  additionalPrinterColumns: 'additionalPrinterColumns',
};
const KEEPS_UNKNOWN = 'x-kubernetes-preserve-unknown-fields';
const INT_OR_STRING = 'x-kubernetes-int-or-string';

export const convertDefinition: Convert = (rewrite, { root }, isPatch) => {
  const spec = root.get('spec');
  rewrite.lose('the schema must be structural, and fields that it does not list below its top level are pruned');
  rewrite.needs(
    ...['scope', 'conversion', 'preserveUnknownFields', ...Object.keys(PER_VERSION)].map((key) => spec.get(key)),
  );
  convertConversion(rewrite, spec.get('conversion'));
  const written = rewrite.maps(spec, 'versions', '*');
  const versions = written.length > 0 ? written : [spec.at('versions', 0)];
  if (isPatch) {
    if (Object.keys(PER_VERSION).some((key) => spec.has(key)))
      rewrite.block('a patch does not say which versions there are');
    return;
  }
  if (written.length === 0) {
    const name = spec.get('version').value;
    if (name) rewrite.set(spec.get('versions'), [{ name, served: true, storage: true }], 'version');
    else rewrite.block('the definition names no version');
  }
  rewrite.remove(spec.get('version')).setDefault(spec.get('scope'), 'Namespaced', 'group');
  if (spec.get('scope').string === '') rewrite.set(spec.get('scope'), 'Namespaced');
  for (const [old, key] of Object.entries(PER_VERSION)) {
    const shared = spec.get(old);
    if (shared.isUnset) rewrite.remove(shared);
    else {
      for (const version of versions.slice(1)) rewrite.set(version.get(key), shared.value ?? null);
      rewrite.move(shared, spec.at('versions', 0, key));
    }
  }
  for (const version of versions) completeVersion(rewrite, spec, version);
  rewrite.remove(spec.get('preserveUnknownFields'));
};

function completeVersion(rewrite: Rewrite, spec: Field, version: Field): void {
  const source = (old: keyof typeof PER_VERSION): Field =>
    spec.get(old).isUnset ? version.get(PER_VERSION[old]) : spec.get(old);
  for (const [i, column] of source('additionalPrinterColumns').items().entries()) {
    if (column.has('JSONPath'))
      rewrite.add({ op: 'rename', path: version.at('additionalPrinterColumns', i, 'JSONPath').path, key: 'jsonPath' });
  }
  const [before, after] = [source('validation').get('openAPIV3Schema'), version.at('schema', 'openAPIV3Schema')];
  if (before.get('type').isUnset) rewrite.set(after.get('type'), 'object');
  if (spec.get('preserveUnknownFields').boolean !== false) rewrite.set(after.get(KEEPS_UNKNOWN), true, 'type');
  addTypesBelow(rewrite, before, after);
  limitMetadata(rewrite, before.at('properties', 'metadata'), after.at('properties', 'metadata'));
}

/** A structural schema types every field. `after` is where `before` stands once it has moved. */
function addTypesBelow(rewrite: Rewrite, before: Field, after: Field): void {
  rewrite.needs(before.get('properties'));
  const properties = before.get('properties').entries();
  for (const step of [...properties.map(([name]) => ['properties', name]), ['items'], ['additionalProperties']]) {
    const [old, moved] = [before.at(...step), after.at(...step)];
    rewrite.needs(old);
    if (!isMap(old.value) || (before.key === 'openAPIV3Schema' && old.key === 'metadata')) continue;
    if (!['type', KEEPS_UNKNOWN, INT_OR_STRING].some((key) => old.has(key)))
      rewrite.set(...typeFor(rewrite, old, moved));
    addTypesBelow(rewrite, old, moved);
  }
}

function typeFor(rewrite: Rewrite, schema: Field, moved: Field): [Field, string | boolean] {
  if (schema.has('properties') || schema.has('additionalProperties')) return [moved.get('type'), 'object'];
  if (schema.has('items')) return [moved.get('type'), 'array'];
  const types = rewrite.select(schema, 'anyOf', '*', 'type');
  rewrite.needs(...types);
  const choices = types.map(({ string }) => string);
  return [moved.get(choices.join() === 'integer,string' ? INT_OR_STRING : KEEPS_UNKNOWN), true];
}

/** Of an object's own metadata, a structural schema may speak of the name alone. */
function limitMetadata(rewrite: Rewrite, before: Field, after: Field): void {
  if (!isMap(before.value)) return;
  rewrite.needs(before.get('properties'));
  const properties = before.get('properties').entries();
  const extra = [
    ...before.entries().flatMap(([key]) => (key === 'type' || key === 'properties' ? [] : [[key]])),
    ...properties.flatMap(([key]) => (key === 'name' || key === 'generateName' ? [] : [['properties', key]])),
  ];
  if (before.get('type').isUnset) rewrite.set(after.get('type'), 'object');
  if (extra.length > 0) rewrite.lose('what the schema says of `metadata` is dropped, except for the name');
  for (const path of extra) rewrite.add({ op: 'remove', path: after.at(...path).path });
}

function convertConversion(rewrite: Rewrite, conversion: Field): void {
  const reviewVersions = conversion.at('webhook', 'conversionReviewVersions');
  if (!conversion.has('webhookClientConfig')) return void rewrite.remove(conversion.get('conversionReviewVersions'));
  rewrite.move(conversion.get('webhookClientConfig'), conversion.at('webhook', 'clientConfig'));
  if (conversion.has('conversionReviewVersions'))
    rewrite.move(conversion.get('conversionReviewVersions'), reviewVersions);
  else rewrite.set(reviewVersions, ['v1beta1']);
}
