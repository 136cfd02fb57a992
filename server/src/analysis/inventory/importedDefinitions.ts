// What `kubefit import --crds` keeps: no address, certificate or status.
import { DEFINITION_KIND } from '../../kube/definitions';
import { Field } from '../../kube/field';
import type { Value, ValueMap } from '../../kube/value';
import { importedDocument, jsonLine } from './importFormat';

function only(field: Field, ...keys: string[]): ValueMap {
  return Object.fromEntries(
    field.entries().flatMap(([key, { value }]) => (keys.includes(key) ? [[key, value ?? null]] : [])),
  );
}

/** JSON, in which each schema has an indented line of its own, so that the index can pass over it. */
function definitionDocument(head: ValueMap, spec: Field): string {
  const openEnded = (map: ValueMap): string => jsonLine(map)?.slice(0, -1) ?? '';
  const versions = spec.select('versions', '*').map((version) => {
    const about = only(version, 'name', 'served', 'storage', 'deprecated', 'deprecationWarning', 'subresources');
    const schema = jsonLine(version.at('schema', 'openAPIV3Schema').value ?? {});
    return `${openEnded(about)},"schema":{\n "openAPIV3Schema":\n  ${schema}\n }}`;
  });
  return `---\n${openEnded(head)},"spec":${openEnded(only(spec, 'group', 'names', 'scope'))},"versions":[${versions.join()}]}}\n`;
}

/** For a CRD, or for the webhooks that may change a custom resource before it is validated. */
export function importedDefinition(apiVersion: string, kind: string, item: Value): string {
  const root = new Field(item);
  const head = { apiVersion, kind, metadata: only(root.get('metadata'), 'name') };
  if (kind === DEFINITION_KIND) return definitionDocument(head, root.get('spec'));
  return importedDocument(
    { ...head, webhooks: root.select('webhooks', '*').map((webhook) => only(webhook, 'name', 'rules')) },
    false,
  );
}
