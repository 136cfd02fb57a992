import {
  FileType,
  Position,
  Range,
  Uri,
  ViewColumn,
  commands,
  window,
  workspace,
  type Disposable,
  type WebviewPanel,
  type WebviewPanelSerializer,
} from 'vscode';
import { PLAN_REPORT, type PlanAnswer, type PlanParams, type WhatIf } from '../../../../server/src/lsp/planProtocol';
import { Refresher } from '../refresher';
import { type PageMessage, showPage } from '../reportPage';
import type { Server } from '../../server';
import { type Act, planHtml } from './planHtml';
import { PLAN_STYLE } from './planStyle';
import { withDrain, withMoreNodes, withNodes, withScale } from './whatIf';

export const PLAN_VIEW = 'kubefit.plan';

/** What the page keeps for after a reload of the window. */
interface PlanState {
  readonly params?: PlanParams;
}

/** The "Show Plan" panel. It stays on its file, folder or release, and follows each edit. */
export class PlanView implements Disposable, WebviewPanelSerializer<PlanState | undefined> {
  private panel: WebviewPanel | undefined;
  private params: PlanParams | undefined;
  private answer: PlanAnswer | undefined;
  private shown = '';
  private readonly refresher = new Refresher(
    () => this.ask(),
    (answer) => this.draw(answer),
  );

  constructor(private readonly server: Server) {}

  /** A manifest of the plan, while the panel has the focus in place of an editor. */
  get uri(): string | undefined {
    return this.panel?.active ? (this.params?.isFolder ? this.answer?.places[0]?.uri : this.params?.uri) : undefined;
  }

  /** A lens gives its file as text, and a menu gives a file or a folder. */
  async show(target?: unknown, release?: unknown): Promise<void> {
    const uri =
      typeof target === 'string'
        ? Uri.parse(target)
        : target instanceof Uri
          ? target
          : window.activeTextEditor?.document.uri;
    const isFolder = uri?.scheme === 'file' && ((await workspace.fs.stat(uri)).type & FileType.Directory) !== 0;
    const asked = uri && { uri: uri.toString(), isFolder, release: typeof release === 'string' ? release : undefined };
    if (asked && (asked.uri !== this.params?.uri || asked.release !== this.params.release))
      this.params = { ...asked, whatIf: {} };
    const column = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    (this.panel ?? this.attach(window.createWebviewPanel(PLAN_VIEW, 'Plan', column))).reveal();
    this.refresher.soon();
  }

  async deserializeWebviewPanel(panel: WebviewPanel, state: PlanState | undefined): Promise<void> {
    if (this.panel) return void panel.dispose();
    this.params = state?.params;
    this.attach(panel);
  }

  refresh(): void {
    if (this.panel?.visible) this.refresher.soon();
  }

  dispose(): void {
    this.refresher.dispose();
  }

  private attach(panel: WebviewPanel): WebviewPanel {
    showPage(panel, PLAN_STYLE, (message) => this.receive(message));
    panel.onDidDispose(() => ([this.panel, this.params] = [undefined, undefined]));
    return (this.panel = panel);
  }

  private receive({ ready, node, pick, act, of = '', value = '' }: PageMessage): void {
    if (ready) this.shown = '';
    if (pick !== undefined) void commands.executeCommand('kubefit.pickInventory');
    if (act === 'reveal') return void this.reveal(Number(of));
    if (this.params && node !== undefined) this.params = { ...this.params, focus: node || undefined };
    if (this.params && act !== undefined) {
      this.params = this.after(this.params, act as Exclude<Act, 'reveal'>, of, value);
      // An input may hold what the plan did not take.
      this.shown = '';
    }
    this.refresher.soon();
  }

  private after(params: PlanParams, act: Exclude<Act, 'reveal'>, of: string, value: string): PlanParams {
    const { whatIf } = params;
    const count = /^\d{1,9}$/.test(value) ? Number(value) : undefined;
    const asking = (changed: WhatIf): PlanParams => ({ ...params, whatIf: changed });
    switch (act) {
      case 'drain':
      case 'undrain':
        return asking(withDrain(whatIf, of, act === 'drain'));
      case 'add-node':
        return asking(withMoreNodes(whatIf, of, 1));
      case 'add-sample':
        return value ? asking(withMoreNodes(whatIf, `sample:${value}`, 1)) : params;
      case 'nodes':
        return asking(withNodes(whatIf, of, count ?? 0));
      case 'scale':
      case 'unscale':
        return asking(withScale(whatIf, of, count));
      case 'try': {
        const { scale = [], addNodes = [] } = this.answer?.report?.remedies[Number(of)] ?? {};
        const scaled = scale.reduce((before, one) => withScale(before, one.workload, one.count), whatIf);
        return asking(addNodes.reduce((before, one) => withMoreNodes(before, one.like, one.count), scaled));
      }
      case 'reset':
        return asking({});
      case 'each-node':
        return { ...params, triesEachNode: true };
      case 'release':
        return { ...params, release: of };
    }
  }

  private async reveal(workload: number): Promise<void> {
    const { uri, line = 0 } = this.answer?.places[workload] ?? {};
    const start = new Position(line, 0);
    if (uri)
      await window.showTextDocument(Uri.parse(uri), { selection: new Range(start, start), viewColumn: ViewColumn.One });
  }

  private async ask(): Promise<PlanAnswer | undefined> {
    return this.params && (await this.server.client()).sendRequest(PLAN_REPORT, this.params);
  }

  private draw(answer: PlanAnswer | undefined): void {
    this.answer = answer;
    const body = planHtml(answer, this.params?.whatIf ?? {});
    const state: PlanState = { params: this.params };
    void this.panel?.webview.postMessage({ body: body === this.shown ? undefined : body, state });
    this.shown = body;
  }
}
