import { DriverCatalog } from '../../devices/catalog';
import { type DriverSchemaReading, readDriverSchema } from '../../devices/readDriverSchema';
import { sampleProblems } from '../../devices/schemaSample';
import type { ManifestDocument } from '../../manifest/document';
import type { Scope } from '../../workspace/scope';

export function driverSchemaIn(document: ManifestDocument, scope: Scope): DriverSchemaReading {
  return scope.memoFor(document, 'driver schema', () => {
    const reading = readDriverSchema(document.root.value);
    const problems = reading.schema ? sampleProblems(reading.schema, scope.target) : [];
    return problems.length > 0 ? { problems } : reading;
  });
}

/** The user's schemas and the bundled ones. `withInventory` adds what `ownInventory` publishes. */
export function driverCatalog({ unrendered: scope }: Scope): DriverCatalog {
  return scope.memo('driver catalog', () => {
    const documents = scope.driverSchemaFiles().flatMap((file) => file.documents);
    return DriverCatalog.create(
      scope.readBundled,
      documents.flatMap((document) => driverSchemaIn(document, scope).schema ?? []),
    );
  });
}
