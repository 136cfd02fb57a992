import { EventEmitter } from 'node:events';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  DidChangeWatchedFilesNotification,
  TextDocuments,
  type ClientCapabilities,
  type Connection,
  type FileSystemWatcher,
  type Position,
  type Range,
} from './library';
import { baseName } from '../base/paths';
import { nodeHost } from '../host/nodeHost';
import { Lines } from '../manifest/lines';
import type { Span } from '../manifest/syntax/tree';
import { withoutBaselined } from '../service/baseline';
import type { Environment } from '../service/configuration';
import type { Finding } from '../service/findings';
import { Service } from '../service/service';
import type { Inbox } from './inbox';
import { Loader } from './loader';
import { RENDERED_CHANGED, RENDERED_SCHEME } from './renderProtocol';
import { Renders } from './renders';
import { isRendered, pathOf, uriOf } from './uris';

interface Events {
  /** Some file or setting changed, so any answer may have. */
  change: [path?: string];
  /** Every open file has its complete findings. */
  settled: [];
}

/** One client's view of the service: its open documents, and the translation of places. */
export class Session extends EventEmitter<Events> {
  readonly service: Service;
  readonly loader: Loader;
  readonly renders: Renders;
  readonly documents = new TextDocuments(TextDocument);
  capabilities: ClientCapabilities = {};
  /** Another extension reports YAML syntax errors in these languages. */
  syntaxCheckedElsewhere: readonly string[] = [];
  /** Kubefit's own VS Code client, which has that editor's commands. */
  isOwnClient = false;
  showsLenses = true;
  private readonly openUris = new Map<string, string>();
  private readonly watchedBaselines = new Set<string>();

  constructor(
    readonly connection: Connection,
    readonly inbox: Inbox,
  ) {
    super();
    this.service = new Service(
      nodeHost((message) => connection.console.warn(message)),
      { projects: [] },
    );
    this.loader = new Loader(this.service, connection);
    this.renders = new Renders({
      service: this.service,
      loader: this.loader,
      connection,
      inbox,
      openUris: () => this.documents.keys(),
      onUpdated: (release) => {
        const uri = release && this.openUris.get(release.path);
        if (uri) void connection.sendNotification(RENDERED_CHANGED, { uri });
        this.emit('change');
      },
    });
    this.documents.onDidChangeContent(({ document }) => {
      const path = pathOf(document.uri);
      this.openUris.set(path, document.uri);
      if (isRendered(document.uri)) return void this.emit('change');
      this.service.open(path, document.getText());
      this.emit('change', path);
    });
    this.documents.onDidClose(({ document }) => {
      this.openUris.delete(pathOf(document.uri));
      if (!isRendered(document.uri)) this.service.close(pathOf(document.uri));
      this.emit('change');
    });
    connection.onDidChangeWatchedFiles(({ changes }) => {
      for (const { uri } of changes) this.service.changedOnDisk(pathOf(uri));
      this.emit('change');
    });
    this.documents.listen(connection);
  }

  configure(environment: Environment): void {
    this.service.configure({ ...environment, loadsInBackground: true });
    this.emit('change');
  }

  /** The path of a URI, once all that its references could lead to is loaded. */
  async ready(uri: string): Promise<string> {
    const path = pathOf(uri);
    await this.loader.around(path);
    return path;
  }

  /** A baseline may have any name, so the client is asked to watch it once it is used. */
  withoutBaselined(path: string, findings: readonly Finding[]): readonly Finding[] {
    const scope = this.service.scopeOf(path);
    const { baseline } = scope.config;
    if (baseline !== undefined && !this.watchedBaselines.has(baseline)) {
      this.watchedBaselines.add(baseline);
      this.watch([{ globPattern: `**/${baseName(baseline).replace(/[*?[\]{}]/g, '?')}` }]);
    }
    return withoutBaselined(scope, findings);
  }

  watch(watchers: FileSystemWatcher[]): void {
    if (!this.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    this.connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(() => undefined);
  }

  /** As the client spells it, if the file is open. */
  uriOf(path: string): string {
    const uri = this.openUris.get(path) ?? uriOf(path);
    return this.service.releases.at(path) ? uri.replace(/^file/, RENDERED_SCHEME) : uri;
  }

  versionOf(path: string): number | null {
    return this.documents.get(this.uriOf(path))?.version ?? null;
  }

  offsetOf(path: string, { line, character }: Position): number {
    return this.service.fileAt(path)?.lines.offsetAt({ line, column: character }) ?? 0;
  }

  rangeOf(path: string, span: Span): Range {
    return rangeIn(this.service.fileAt(path)?.lines ?? new Lines(''), span);
  }
}

export function rangeIn(lines: Lines, { start, end }: Span): Range {
  const at = (offset: number): Position => {
    const { line, column } = lines.positionAt(offset);
    return { line, character: column };
  };
  return { start: at(start), end: at(end) };
}
