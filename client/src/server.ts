import { EventEmitter, workspace, type Disposable, type ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind, type LanguageClientOptions } from 'vscode-languageclient/node';
import { NEIGHBOURS_CHANGED } from '../../server/src/lsp/protocol';
import { RENDERED_SCHEME } from '../../server/src/lsp/renderProtocol';
import { currentNeighbours, onNeighboursChanged } from './neighbours';
import { linkToManual } from './ruleLinks';

export const LANGUAGES = ['yaml', 'helm', 'json', 'jsonc'];
/** They have no language unless another extension gives them one. */
export const HELM_HELPERS = { scheme: 'file', pattern: '**/templates/**/*.tpl' };

/** The language server, which starts when it is first needed. */
export class Server implements Disposable {
  private starting: Promise<LanguageClient> | undefined;
  private readonly started = new EventEmitter<LanguageClient>();
  /** Fires once; the client outlives restarts of the server. */
  readonly onDidStart = this.started.event;

  constructor(private readonly context: ExtensionContext) {}

  client(): Promise<LanguageClient> {
    return (this.starting ??= this.start());
  }

  async stop(): Promise<void> {
    await (await this.starting)?.stop();
  }

  dispose(): void {
    this.started.dispose();
  }

  private async start(): Promise<LanguageClient> {
    const options: LanguageClientOptions = {
      documentSelector: [
        ...LANGUAGES.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme }))),
        HELM_HELPERS,
        { scheme: RENDERED_SCHEME },
      ],
      initializationOptions: () => ({ ...currentNeighbours(), isTrusted: workspace.isTrusted }),
      diagnosticPullOptions: { onChange: true, onTabs: true },
      markdown: { isTrusted: false, supportHtml: false },
      middleware: {
        async provideDiagnostics(document, previous, token, next) {
          const report = await next(document, previous, token);
          if (report && 'items' in report) report.items.forEach(linkToManual);
          return report;
        },
      },
    };
    const module = this.context.asAbsolutePath('dist/kubefit.js');
    const client = new LanguageClient(
      'kubefit',
      'Kubefit',
      { module, args: ['lsp'], transport: TransportKind.ipc },
      options,
    );
    await client.start();
    this.context.subscriptions.push(
      onNeighboursChanged(() => void client.sendNotification(NEIGHBOURS_CHANGED, currentNeighbours())),
    );
    this.started.fire(client);
    return client;
  }
}
