import { Uri, commands, window, workspace, type ExtensionContext } from 'vscode';
import { FIT_CHANGED } from '../../../server/src/lsp/fitProtocol';
import type { Server } from '../server';
import { PLAN_VIEW, PlanView } from './plan/planView';
import { importInventory } from './importCommand';
import { pickInventory } from './picker';
import { manifestEditor } from './refresher';
import { REPORT_VIEW, ReportView } from './reportView';
import { StatusItem } from './statusItem';

export function activateFit({ subscriptions }: ExtensionContext, server: Server): void {
  const [report, plan] = [new ReportView(server), new PlanView(server)];
  /** The manifest whose settings a command is about, or failing that one at the top of the workspace. */
  const resource = (): Uri | undefined => {
    const folder = workspace.workspaceFolders?.[0];
    const focused = report.uri ?? plan.uri;
    const shown = focused === undefined ? manifestEditor()?.document.uri : Uri.parse(focused);
    return shown ?? (folder && Uri.joinPath(folder.uri, 'manifest.yaml'));
  };

  subscriptions.push(
    report,
    window.registerWebviewPanelSerializer(REPORT_VIEW, report),
    commands.registerCommand('kubefit.showFitReport', (uri?: unknown, line?: unknown) => report.show(uri, line)),
    plan,
    window.registerWebviewPanelSerializer(PLAN_VIEW, plan),
    commands.registerCommand('kubefit.showPlan', (uri?: unknown, _line?: unknown, release?: unknown) =>
      plan.show(uri, release),
    ),
    commands.registerCommand('kubefit.pickInventory', async () =>
      pickInventory(await server.client(), resource() ?? Uri.parse('untitled:manifest')),
    ),
    commands.registerCommand('kubefit.importInventory', async () => importInventory(await server.client(), resource())),
    commands.registerCommand('kubefit.showOutput', async () => (await server.client()).outputChannel.show()),
    server.onDidStart((client) => {
      const status = new StatusItem(client);
      const follow = (): void => {
        status.refresh();
        report.follow(window.activeTextEditor);
      };
      subscriptions.push(
        status,
        window.onDidChangeActiveTextEditor(follow),
        window.onDidChangeTextEditorSelection(follow),
        client.onNotification(FIT_CHANGED, () => {
          status.refresh();
          report.refresh();
          plan.refresh();
        }),
      );
      follow();
    }),
  );
}
