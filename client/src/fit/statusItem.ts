import { type Disposable, MarkdownString, StatusBarAlignment, ThemeColor, window } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { withoutIcons } from '../../../server/src/base/labels';
import { counted } from '../../../server/src/base/words';
import { STATUS, type Status } from '../../../server/src/lsp/fitProtocol';
import { CHOSEN_BY } from '../release';
import { type InventoryStatus, inventoryStatus } from './inventoryStatus';
import { Refresher, manifestEditor } from './refresher';

const LONGEST_NAME = 32;
const ACTIONS = {
  'kubefit.pickInventory': 'Choose inventory',
  'kubefit.importInventory': 'Import from cluster',
  'kubefit.showFitReport': 'Fit report',
  'kubefit.showOutput': 'Output',
};

const UNFITTED: InventoryStatus = { flags: [], paragraphs: ['Nothing in this file is fitted to an inventory.'] };

function tooltipOf(status: Status, paragraphs: readonly string[]): MarkdownString {
  const tooltip = new MarkdownString();
  const loaded = `${counted(status.files, 'file')} loaded · ${status.configFile ?? 'no .kubefit.yaml'}`;
  for (const text of [...paragraphs, loaded]) tooltip.appendText(text).appendMarkdown('\n\n');
  tooltip.isTrusted = { enabledCommands: Object.keys(ACTIONS) };
  return tooltip.appendMarkdown(
    Object.entries(ACTIONS)
      .map(([command, title]) => `[${title}](command:${command})`)
      .join(' · '),
  );
}

function labelOf({ inventory }: Status): string {
  if (!inventory) return 'Kubefit';
  const { name, source } = inventory;
  const short = name.length > LONGEST_NAME ? `…${name.slice(-LONGEST_NAME)}` : name;
  return `Kubefit: ${source === 'sample' ? 'sample ' : ''}${withoutIcons(short)}`;
}

/** Says what is loaded, for which release, and which inventory the object at the cursor is judged on. */
export class StatusItem implements Disposable {
  private readonly item = window.createStatusBarItem('kubefit.status', StatusBarAlignment.Right, 100);
  private readonly release = window.createStatusBarItem('kubefit.release', StatusBarAlignment.Right, 99.99);
  private readonly refresher = new Refresher(
    () => this.ask(),
    (status) => this.show(status),
  );

  constructor(private readonly client: LanguageClient) {
    this.item.name = 'Kubefit';
    this.item.command = 'kubefit.pickInventory';
    this.release.name = 'Kubefit: Kubernetes release';
    this.release.command = 'kubefit.pickRelease';
  }

  refresh(): void {
    this.refresher.soon();
  }

  dispose(): void {
    this.refresher.dispose();
    this.item.dispose();
    this.release.dispose();
  }

  private async ask(): Promise<Status | null> {
    const editor = manifestEditor();
    return editor
      ? this.client.sendRequest(STATUS, { uri: editor.document.uri.toString(), line: editor.selection.active.line })
      : null;
  }

  private show(status: Status | null): void {
    if (!status) return [this.item, this.release].forEach((item) => item.hide());
    this.release.text = `Kubernetes ${status.release}`;
    this.release.tooltip = new MarkdownString(
      `Kubefit judges this file for Kubernetes ${status.release}, ${CHOSEN_BY[status.releaseFrom]}. Click to switch.`,
    );
    this.release.show();
    const hasProblem = status.inventory?.problem !== undefined;
    const { flags, paragraphs } = status.inventory ? inventoryStatus(status.inventory, Date.now()) : UNFITTED;
    this.item.text = `$(${flags.length > 0 ? 'warning' : 'server'}) ${[labelOf(status), ...flags].join(' · ')}`;
    this.item.tooltip = tooltipOf(status, paragraphs);
    this.item.backgroundColor = hasProblem ? new ThemeColor('statusBarItem.warningBackground') : undefined;
    this.item.show();
  }
}
