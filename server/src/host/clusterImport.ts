import { essentials } from '../analysis/inventory/essentials';
import { importedDefinition } from '../analysis/inventory/importedDefinitions';
import { importedDocument, importedFile, MOST_LAID_OUT } from '../analysis/inventory/importFormat';
import { counted, figure } from '../base/words';
import { INVENTORY_KINDS, RESOURCE_VERSIONS } from '../devices/inventory';
import { DEFINITION_GROUP, DEFINITION_KIND } from '../kube/definitions';
import { importHeaderOf } from '../manifest/importHeader';
import { ApiServer, type Listing } from './apiServer';
import { causeOf } from './errors';
import { KubectlError, type Kubectl } from './kubectl';
import { assertWithinLimit, readText } from './read';
import { replaceFiles } from './write';

export const DEFAULT_CRD_FILE = 'kubefit-crds.yaml';

interface Part extends Listing {
  readonly kind: string;
  /** In the file's header, and in messages. */
  readonly label: string;
  /** What follows if the user may not list it. Without this, the import fails. */
  readonly without?: string;
  /** Writes one item, if not as a part of an inventory. */
  readonly write?: typeof importedDefinition;
}

const DRA = { apiVersions: RESOURCE_VERSIONS, pageSize: 500 };
const CORE = { apiVersions: ['v1'], pageSize: 500 };
/** Each page is a run of kubectl, which may have to log in. */
const LARGE_PAGE = 2000;

const PARTS: readonly Part[] = [
  { ...DRA, resource: 'resourceslices', kind: 'ResourceSlice', label: 'slices' },
  { ...DRA, resource: 'deviceclasses', kind: 'DeviceClass', label: 'classes' },
  {
    ...DRA,
    apiVersions: INVENTORY_KINDS.get('DeviceTaintRule') ?? [],
    resource: 'devicetaintrules',
    kind: 'DeviceTaintRule',
    label: 'taint rules',
    without: 'devices that a rule taints will look usable',
  },
  {
    ...DRA,
    resource: 'resourceclaimtemplates',
    kind: 'ResourceClaimTemplate',
    label: 'claim templates',
    without: 'only those in the workspace will be found',
  },
  {
    ...CORE,
    resource: 'namespaces',
    kind: 'Namespace',
    label: 'namespaces',
    without: 'their labels will not be known',
  },
  {
    ...CORE,
    resource: 'limitranges',
    kind: 'LimitRange',
    label: 'limit ranges',
    without: 'the requests that they fill in will not be counted',
  },
  {
    ...CORE,
    apiVersions: ['node.k8s.io/v1'],
    resource: 'runtimeclasses',
    kind: 'RuntimeClass',
    label: 'runtime classes',
    without: 'their overhead and node selection will not be applied',
  },
  {
    ...CORE,
    resource: 'nodes',
    kind: 'Node',
    label: 'nodes',
    without: 'their labels, taints, CPU and memory will not be applied',
  },
  {
    ...DRA,
    pageSize: LARGE_PAGE,
    resource: 'resourceclaims',
    kind: 'ResourceClaim',
    label: 'allocations',
    without: 'devices in use will look free',
  },
  {
    ...CORE,
    pageSize: LARGE_PAGE,
    fieldSelector: 'status.phase!=Succeeded,status.phase!=Failed',
    resource: 'pods',
    kind: 'Pod',
    label: 'pods',
    without: 'the room that they use will not be known',
  },
];

/** What `--crds` lists instead. */
export const CRD_PARTS: readonly Part[] = [
  {
    apiVersions: [`${DEFINITION_GROUP}/v1`],
    // One may have a megabyte.
    pageSize: 50,
    resource: 'customresourcedefinitions',
    kind: DEFINITION_KIND,
    label: 'CRDs',
    write: importedDefinition,
  },
  {
    ...CORE,
    apiVersions: ['admissionregistration.k8s.io/v1'],
    resource: 'mutatingwebhookconfigurations',
    kind: 'MutatingWebhookConfiguration',
    label: 'webhooks',
    without: 'a required field that a webhook fills in will be called missing',
    write: importedDefinition,
  },
];

export interface Imported {
  readonly text: string;
  /** Such as `4 ResourceSlices, 2 Nodes`. */
  readonly summary: string;
  readonly warnings: readonly string[];
}

/** What is being done, such as `listing pods (4,000)`, and how much of the import is behind, from 0 to 1. */
export type OnStep = (activity: string, share: number) => void;

/** Its message is a whole sentence for the user. */
export class ImportError extends Error {
  constructor(
    message: string,
    readonly needsLogin = false,
  ) {
    super(message);
  }
}

function explained(error: unknown, kind: string | undefined, { context }: ApiServer): unknown {
  if (!(error instanceof KubectlError)) return error;
  const cluster = context === undefined ? 'the cluster' : `the cluster of context ${context}`;
  if (error.kind === 'no-kubectl') return new ImportError(error.message);
  if (error.kind === 'login')
    return new ImportError(`kubectl could not log in to ${cluster}. It said: ${error.message}`, true);
  if (error.kind === 'forbidden')
    return new ImportError(
      `You have no access to ${kind} objects on ${cluster}. Ask for the right to list them, or choose another context.`,
    );
  const task = kind === undefined ? `reach ${cluster}` : `list ${kind} objects on ${cluster}`;
  return new ImportError(
    `kubectl could not ${task}${context === undefined ? ', and has no current context' : ''}. It said: ${error.message}`,
  );
}

/** A proxy in front of the cluster may hide it. */
function versionOf(server: ApiServer): Promise<string | undefined> {
  return server.version().catch((error: unknown) => {
    if (error instanceof KubectlError && ['forbidden', 'no-such-kind'].includes(error.kind)) return undefined;
    throw explained(error, undefined, server);
  });
}

/** `undefined` if the kind is not served. */
async function documentsOf(
  server: ApiServer,
  part: Part,
  onPage: (count: number) => void,
): Promise<string[] | undefined> {
  let documents: string[] | undefined;
  for await (const { apiVersion, items, isLast } of server.list(part)) {
    const isLaidOut = !documents && isLast && items.length <= MOST_LAID_OUT;
    documents ??= [];
    for (const item of items)
      documents.push(
        part.write?.(apiVersion, part.kind, item) ??
          importedDocument(essentials(apiVersion, part.kind, item), isLaidOut),
      );
    onPage(documents.length);
  }
  // Every cluster has these, so something else has answered.
  if (!documents && part.apiVersions.includes('v1')) throw new KubectlError('other', 'The server does not know them.');
  return documents;
}

/** Lists a cluster into memory, as the text of an imported file. It changes nothing there, and writes nothing here. */
export async function importCluster(
  run: Kubectl,
  context: string | undefined,
  onStep: OnStep = () => {},
  parts = PARTS,
): Promise<Imported> {
  onStep('connecting', 0);
  const time = new Date().toISOString().replace(/\.\d+/, '');
  const server = await ApiServer.of(run, context);
  const kubernetesVersion = await versionOf(server);
  const [lists, counts, missing, warnings]: [string[][], string[], string[], string[]] = [[], [], [], []];
  for (const [i, part] of parts.entries()) {
    const { kind, label, without } = part;
    const share = (i + 1) / (parts.length + 1);
    onStep(`listing ${label}`, share);
    try {
      const documents = await documentsOf(server, part, (count) =>
        onStep(`listing ${label} (${figure(count)})`, share),
      );
      lists.push(documents ?? []);
      if (documents?.length) counts.push(counted(documents.length, kind, kind.replace(/ss$/, 'sse') + 's'));
      else if (kind === 'ResourceSlice')
        warnings.push(
          documents
            ? 'The cluster has no ResourceSlices, so no claim will fit. Is a DRA driver installed?'
            : 'The cluster does not serve DRA, so no claim will fit. DRA is on by default from Kubernetes 1.34.',
        );
    } catch (error) {
      if (!(error instanceof KubectlError && error.kind === 'forbidden' && without))
        throw explained(error, kind, server);
      missing.push(label);
      warnings.push(`You have no access to ${kind} objects, so ${without}.`);
    }
  }
  const text = importedFile({ missing, kubernetesVersion, time }, server.context, lists.flat());
  return { text, summary: counts.join(', ') || 'no objects', warnings };
}

/** Replaces only an earlier import or an empty file. `textInEditor` is given if the file is open. */
export async function saveImport(path: string, { text }: Imported, textInEditor?: string): Promise<void> {
  const linesOf = (whole = ''): string => whole.replace(/\r\n?/g, '\n');
  try {
    assertWithinLimit(Buffer.byteLength(text));
    const before = readText(path);
    if (textInEditor !== undefined && linesOf(textInEditor) !== linesOf(before))
      throw new Error('it has unsaved changes. Save or revert them, or choose another file');
    if (before?.trim() && !importHeaderOf(before))
      throw new Error('it holds text that is not from an import. Delete it, or choose another file');
    await replaceFiles([{ path, before, after: text }]);
  } catch (error) {
    throw new ImportError(`${path} was not written: ${causeOf(error)}.`);
  }
}
