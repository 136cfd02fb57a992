import { window, type Disposable, type TextEditor } from 'vscode';
import { LANGUAGES } from '../server';

const PAUSE_MILLISECONDS = 80;

export function manifestEditor(editor = window.activeTextEditor): TextEditor | undefined {
  const isManifest =
    editor &&
    LANGUAGES.includes(editor.document.languageId) &&
    ['file', 'untitled'].includes(editor.document.uri.scheme);
  return isManifest ? editor : undefined;
}

/** Asks once for a burst of changes, and shows only the latest answer. */
export class Refresher<T> implements Disposable {
  private timer: NodeJS.Timeout | undefined;
  private latest = 0;

  constructor(
    private readonly ask: () => Promise<T>,
    private readonly show: (answer: T) => void,
  ) {}

  soon(): void {
    this.dispose();
    const turn = this.latest;
    this.timer = setTimeout(() => {
      // A request fails while the server restarts, which ends with another refresh.
      this.ask().then(
        (answer) => turn === this.latest && this.show(answer),
        () => undefined,
      );
    }, PAUSE_MILLISECONDS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.latest++;
  }
}
