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
  type WebviewPanelSerializer,
} from 'vscode';
import {
  FIT_REPORT,
  type AtLine,
  type ReportAnswer,
  type ReportParams,
  type ReportSubject,
} from '../../../server/src/lsp/fitProtocol';
import type { Server } from '../server';
import { Refresher, manifestEditor } from './refresher';
import { reportHtml } from './reportHtml';
import { type PageMessage, showPage } from './reportPage';

export const REPORT_VIEW = 'kubefit.fitReport';

/** What the page keeps for after a reload of the window. */
type ReportState = Pick<ReportParams, 'subject' | 'focus'>;

/** The "Show Fit Report" panel. It follows the cursor from one object that asks for a verdict to the next. */
export class ReportView implements Disposable, WebviewPanelSerializer<ReportState | undefined> {
  private panel: WebviewPanel | undefined;
  private place: AtLine | undefined;
  private subject: ReportSubject | undefined;
  private focus: string | undefined;
  private shown = '';
  private shownUri: string | undefined;
  private readonly refresher = new Refresher(
    () => this.ask(),
    (report) => this.draw(report),
  );

  constructor(private readonly server: Server) {}

  /** The file that the report is about, while the panel has the focus in place of an editor. */
  get uri(): string | undefined {
    return this.panel?.active ? (this.subject ?? this.place)?.uri : undefined;
  }

  /** A lens gives its file and line. */
  show(uri?: unknown, line?: unknown): void {
    const column = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    (this.panel ?? this.attach(window.createWebviewPanel(REPORT_VIEW, 'Fit report', column))).reveal(undefined, true);
    if (typeof uri === 'string' && typeof line === 'number') this.goTo({ uri, line });
    else if (manifestEditor()) {
      this.subject = undefined;
      this.follow(window.activeTextEditor);
    }
    this.refresh();
  }

  async deserializeWebviewPanel(panel: WebviewPanel, state: ReportState | undefined): Promise<void> {
    // A panel in the background is restored only when it is shown, by which time there may be a new one.
    if (this.panel) return void panel.dispose();
    this.subject = state?.subject;
    this.focus = state?.focus;
    this.place ??= this.subject;
    this.attach(panel);
  }

  follow(editor: TextEditor | undefined): void {
    if (!editor || !manifestEditor(editor)) return;
    const [uri, { line }] = [editor.document.uri.toString(), editor.selection.active];
    if (uri === this.place?.uri && line === this.place.line) return;
    this.place = { uri, line };
    this.refresh();
  }

  refresh(): void {
    if (this.panel?.visible) this.refresher.soon();
  }

  dispose(): void {
    // The panel stays, or there would be none to restore after a reload.
    this.refresher.dispose();
  }

  private attach(panel: WebviewPanel): WebviewPanel {
    showPage(panel, '', (message) => this.receive(message));
    panel.onDidDispose(() => (this.panel = undefined));
    return (this.panel = panel);
  }

  /** The cursor goes along, or the next key press would take the report back. */
  private goTo(place: AtLine): void {
    this.place = place;
    this.subject = undefined;
    const editor = window.visibleTextEditors.find(({ document }) => document.uri.toString() === place.uri);
    if (!editor) return;
    const start = new Position(place.line, 0);
    editor.selection = new Selection(start, start);
    editor.revealRange(new Range(start, start), TextEditorRevealType.InCenterIfOutsideViewport);
  }

  private receive({ ready, line, node, pick }: PageMessage): void {
    // A page that was hidden starts again, empty.
    if (ready) this.shown = '';
    if (line !== undefined && this.shownUri) this.goTo({ uri: this.shownUri, line: Number(line) });
    if (node !== undefined) this.focus = node || undefined;
    if (pick !== undefined) void commands.executeCommand('kubefit.pickInventory');
    this.refresher.soon();
  }

  private async ask(): Promise<ReportAnswer | null> {
    const { place, subject, focus } = this;
    if (!place) return null;
    const params: ReportParams = { uri: place.uri, line: place.line, subject, focus };
    return (await this.server.client()).sendRequest(FIT_REPORT, params);
  }

  private draw(report: ReportAnswer | null): void {
    const entry = report?.shown && report.entries[report.shown.index];
    if (entry) this.subject = { uri: report.uri, line: entry.line, kind: entry.kind, name: entry.name };
    this.shownUri = report?.uri;
    const body = reportHtml(report);
    // Messages are JSON, in which a missing focus would leave the last one in place.
    const state: ReportState = { subject: this.subject, focus: this.focus ?? '' };
    void this.panel?.webview.postMessage({ body: body === this.shown ? undefined : body, state });
    this.shown = body;
  }
}
