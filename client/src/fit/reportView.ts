import { randomBytes } from 'node:crypto';
import {
  Position,
  Range,
  Selection,
  TextEditorRevealType,
  ViewColumn,
  commands,
  window,
  type Disposable,
  type TextEditor,
  type WebviewPanel,
} from 'vscode';
import { FIT_REPORT, type AtLine, type FitReport } from '../../../server/src/lsp/fitProtocol';
import type { Server } from '../server';
import { Refresher, manifestEditor } from './refresher';
import { reportHtml } from './reportHtml';
import { reportPage, type PageMessage } from './reportPage';

/** The "Show Fit Report" panel. It follows the cursor. */
export class ReportView implements Disposable {
  private panel: WebviewPanel | undefined;
  private place: AtLine | undefined;
  private focus: string | undefined;
  private shown = '';
  private readonly refresher = new Refresher(
    () => this.ask(),
    (report) => this.draw(report),
  );

  constructor(private readonly server: Server) {}

  /** The file that the report is about, while the panel has the focus in place of an editor. */
  get uri(): string | undefined {
    return this.panel?.active ? this.place?.uri : undefined;
  }

  /** A lens gives its file and line. */
  show(uri?: unknown, line?: unknown): void {
    const panel = (this.panel ??= this.open());
    panel.reveal(undefined, true);
    if (typeof uri === 'string' && typeof line === 'number') this.goTo({ uri, line });
    else this.follow(window.activeTextEditor);
    this.refresh();
  }

  follow(editor: TextEditor | undefined): void {
    if (!editor || !manifestEditor(editor)) return;
    const [uri, { line }] = [editor.document.uri.toString(), editor.selection.active];
    if (uri === this.place?.uri && line === this.place.line) return;
    if (uri !== this.place?.uri) this.focus = undefined;
    this.place = { uri, line };
    this.refresh();
  }

  refresh(): void {
    if (this.panel?.visible) this.refresher.soon();
  }

  dispose(): void {
    this.refresher.dispose();
    this.panel?.dispose();
  }

  private open(): WebviewPanel {
    const column = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    const panel = window.createWebviewPanel('kubefit.fitReport', 'Fit report', column, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [],
    });
    panel.webview.html = reportPage(randomBytes(16).toString('hex'));
    panel.webview.onDidReceiveMessage((message: PageMessage) => this.receive(message));
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  /** The cursor goes along, or the next key press would take the report back. */
  private goTo(place: AtLine): void {
    this.place = place;
    const editor = window.visibleTextEditors.find(({ document }) => document.uri.toString() === place.uri);
    if (!editor) return;
    const start = new Position(place.line, 0);
    editor.selection = new Selection(start, start);
    editor.revealRange(new Range(start, start), TextEditorRevealType.InCenterIfOutsideViewport);
  }

  private receive({ ready, line, node, pick }: PageMessage): void {
    // A page that was hidden starts again, empty.
    if (ready) this.shown = '';
    if (line !== undefined && this.place) this.goTo({ uri: this.place.uri, line: Number(line) });
    if (node !== undefined) this.focus = node;
    if (pick !== undefined) void commands.executeCommand('kubefit.pickInventory');
    this.refresher.soon();
  }

  private async ask(): Promise<FitReport | null> {
    return this.place
      ? (await this.server.client()).sendRequest(FIT_REPORT, { ...this.place, focus: this.focus })
      : null;
  }

  private draw(report: FitReport | null): void {
    const body = reportHtml(report);
    if (body !== this.shown) void this.panel?.webview.postMessage((this.shown = body));
  }
}
