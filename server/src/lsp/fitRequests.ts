import { LSPErrorCodes, ResponseError, type CancellationToken } from './library';
import { ImportError, importCluster, type OnStep, saveImport } from '../host/clusterImport';
import { KubectlError, kubectl, listContexts, type Kubectl } from '../host/kubectl';
import { Fitting, inventoryChoices } from '../service/fitting';
import {
  CONTEXTS,
  FIT_CHANGED,
  FIT_REPORT,
  IMPORT,
  IMPORT_PROMPT,
  IMPORT_STEP,
  INVENTORY_CHOICES,
  STATUS,
  type AtLine,
  type Choices,
  type ImportFailure,
  type ImportParams,
  type ImportResult,
  type ReportAnswer,
  type ReportParams,
  type Status,
} from './fitProtocol';
import type { Session } from './session';
import { pathOf } from './uris';

async function withKubectl<T>(
  token: CancellationToken,
  use: (run: Kubectl) => Promise<T>,
  onPrompt?: (text: string) => void,
): Promise<T> {
  const abort = new AbortController();
  const listening = token.onCancellationRequested(() => abort.abort());
  try {
    return await use(kubectl({ signal: abort.signal, onPrompt }));
  } catch (error) {
    if (token.isCancellationRequested)
      throw new ResponseError(LSPErrorCodes.RequestCancelled, 'The import was cancelled.');
    const failure: ImportFailure = { needsLogin: error instanceof ImportError && error.needsLogin };
    throw error instanceof ImportError || error instanceof KubectlError
      ? new ResponseError(LSPErrorCodes.RequestFailed, error.message, failure)
      : error;
  } finally {
    listening.dispose();
  }
}

function registerImport(session: Session): void {
  const { connection, service } = session;
  connection.onRequest(CONTEXTS, (_: object, token: CancellationToken) => withKubectl(token, listContexts));
  const onStep: OnStep = (activity, share) => void connection.sendNotification(IMPORT_STEP, { activity, share });
  const onPrompt = (text: string): void => void connection.sendNotification(IMPORT_PROMPT, { text });
  connection.onRequest(IMPORT, ({ uri, context }: ImportParams, token: CancellationToken) => {
    const importAndSave = async (run: Kubectl): Promise<ImportResult> => {
      if (!uri.startsWith('file:')) throw new ImportError('An inventory can be saved only to a file on disk.');
      const imported = await importCluster(run, context, onStep);
      if (token.isCancellationRequested) throw new ImportError('The import was cancelled.');
      await saveImport(pathOf(uri), imported, session.documents.get(session.uriOf(pathOf(uri)))?.getText());
      return { summary: imported.summary, warnings: imported.warnings };
    };
    return withKubectl(token, importAndSave, onPrompt).then((result) => {
      service.changedOnDisk(pathOf(uri));
      session.emit('change');
      return result;
    });
  });
}

/** What the report view, the status item, the inventory picker and the import command ask. */
export function registerFitRequests(session: Session): void {
  const { connection, service } = session;
  const fittingOf = (uri: string): Fitting | undefined => {
    const context = service.contextOf(pathOf(uri));
    return context && new Fitting(context);
  };
  const whenLoaded = async <T>(uris: readonly string[], answer: () => T): Promise<T> => {
    for (const uri of uris) await session.ready(uri);
    return session.inbox.givingWay(answer);
  };

  function report({ uri, line, subject, focus }: ReportParams): ReportAnswer | null {
    const fitting = fittingOf(uri);
    if (subject && !fitting?.takesReportAt(line, { kind: subject.kind, path: pathOf(subject.uri) })) {
      const home = fittingOf(subject.uri);
      if (home) return { ...home.report(home.lineNow(subject), focus), uri: subject.uri };
    }
    return fitting ? { ...fitting.report(line, focus), uri } : null;
  }

  function status({ uri, line }: AtLine): Status | null {
    const [fitting, path] = [fittingOf(uri), pathOf(uri)];
    if (!fitting || service.countObjects(path).checked === 0) return null;
    const { file, target, releaseFrom } = service.configFor(path);
    return {
      release: target.release.name,
      releaseFrom,
      files: service.loadedPaths().length,
      configFile: file && service.scopeOf(path).displayPath(file),
      inventory: fitting.inventoryAt(line),
    };
  }

  connection.onRequest(FIT_REPORT, (params: ReportParams) =>
    whenLoaded([params.uri, params.subject?.uri ?? params.uri], () => report(params)),
  );
  connection.onRequest(STATUS, (params: AtLine) => whenLoaded([params.uri], () => status(params)));

  connection.onRequest(INVENTORY_CHOICES, async ({ uri }: { uri: string }): Promise<Choices> => {
    const { fixedBy, own, samples } = inventoryChoices(service.scopeOf(await session.ready(uri)));
    return {
      fixedBy: fixedBy && session.uriOf(fixedBy),
      own: own.map(({ paths, dumps, drivers, resources }) => ({
        uris: [...paths, ...dumps].map((path) => session.uriOf(path)),
        offers: [...drivers, ...resources].filter(Boolean),
      })),
      samples,
    };
  });

  session.on('settled', () => {
    if (session.isOwnClient) void connection.sendNotification(FIT_CHANGED);
  });
  registerImport(session);
}
