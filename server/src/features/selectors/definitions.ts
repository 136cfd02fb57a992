import { findName } from '../../devices/driverSchema';
import { readDriverSchema } from '../../devices/readDriverSchema';
import type { DomainLookup, NameLookup } from '../../devices/selector/reads';
import type { Inventory } from '../../devices/inventoryModel';
import type { KubeObject } from '../../manifest/objects';
import type { Scope } from '../../workspace/scope';
import type { Cursor, DocumentSpan } from '../provider';
import { nodeAt, siteAt } from './site';

/** From a variable to its declaration; from a name or a domain to the user's schema and to a slice that has it. */
export function selectorDefinitions(cursor: Cursor): DocumentSpan[] {
  const site = siteAt(cursor);
  const found = site && site.offset >= 0 ? nodeAt(site) : undefined;
  if (!site || !found) return [];
  const { analysis, node, chain } = found;
  const declaration = analysis.selector.declarationOf(node);
  if (declaration) return [{ document: cursor.document, ...site.toDocument(declaration) }];
  const parent = node.kind === 'literal' ? chain.at(-2) : node;
  const lookup = parent && analysis.reads.lookupAt(parent);
  if (!lookup) return [];
  const { inventory } = analysis.setting;
  return [...inSchemas(cursor.scope, lookup), ...(inventory ? inSlice(inventory, lookup) : [])];
}

function inSchemas(scope: Scope, lookup: DomainLookup | NameLookup): DocumentSpan[] {
  const documents = scope.driverSchemaFiles().flatMap((file) => file.documents);
  return documents.flatMap((document) => {
    const { schema } = readDriverSchema(document.root.value);
    if (lookup.name === undefined)
      return schema?.name === lookup.domain
        ? { document, ...document.spanOf([schema.shared ? 'domain' : 'driver']) }
        : [];
    const entry = schema && findName(schema, lookup.kind, lookup);
    return entry ? { document, ...document.spanOf([lookup.kind, entry.key], 'key') } : [];
  });
}

function inSlice({ devices }: Inventory, { kind, domain, name }: DomainLookup | NameLookup): DocumentSpan[] {
  const qualified = `${domain}/${name}`;
  const device = devices.find((one) => (name === undefined ? one.driver === domain : one[kind].has(qualified)));
  if (!device) return [];
  const { document, root } = device.slice.origin as KubeObject;
  if (name === undefined) return [{ document, ...document.spanOf(root.at('spec', 'driver').path) }];
  const item = root.at('spec', 'devices', device.index);
  const names = (item.has('basic') ? item.get('basic') : item).get(kind);
  return [{ document, ...document.spanOf(names.get(names.has(qualified) ? qualified : name).path, 'key') }];
}
