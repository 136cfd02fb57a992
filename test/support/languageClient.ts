import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  SemanticTokenTypes,
  StreamMessageReader,
  StreamMessageWriter,
  createMessageConnection,
} from 'vscode-languageserver/node';
import { COMMAND } from './scratch';

const MARKDOWN = ['markdown', 'plaintext'];
const ALL_KINDS = { valueSet: Array.from({ length: 25 }, (_, i) => i + 1) };

export const CAPABILITIES = {
  workspace: {
    configuration: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ['create'] },
    symbol: { symbolKind: ALL_KINDS },
  },
  textDocument: {
    publishDiagnostics: {
      versionSupport: true,
      relatedInformation: true,
      codeDescriptionSupport: true,
      tagSupport: { valueSet: [1, 2] },
    },
    completion: {
      completionItem: {
        snippetSupport: true,
        documentationFormat: MARKDOWN,
        tagSupport: { valueSet: [1] },
        insertTextModeSupport: { valueSet: [1, 2] },
      },
      completionItemKind: ALL_KINDS,
    },
    hover: { contentFormat: MARKDOWN },
    signatureHelp: { signatureInformation: { documentationFormat: MARKDOWN } },
    codeAction: {
      codeActionLiteralSupport: { codeActionKind: { valueSet: [''] } },
      isPreferredSupport: true,
      disabledSupport: true,
    },
    rename: { prepareSupport: true },
    semanticTokens: { tokenTypes: Object.values(SemanticTokenTypes) },
  },
};

/** A small editor that talks to a language server over standard input and output. */
export class LanguageClient extends EventEmitter {
  /** The latest pushed diagnostics, by URI. */
  published = new Map();
  /** Warnings and errors that the server logged. */
  logged = [];
  /** The methods of the server's requests, other than for settings. */
  asked = [];
  versions = new Map();

  constructor(folder, { args = [COMMAND, 'lsp', '--stdio'], settings = {}, env = undefined } = {}) {
    super();
    Object.assign(this, { folder, settings });
    this.process = spawn(process.execPath, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
    this.connection = createMessageConnection(
      new StreamMessageReader(this.process.stdout),
      new StreamMessageWriter(this.process.stdin),
    );
    this.connection.onNotification('textDocument/publishDiagnostics', (params) => {
      this.published.set(params.uri, params);
      this.emit('published', params);
    });
    this.connection.onNotification('window/logMessage', ({ type, message }) => type <= 2 && this.logged.push(message));
    this.connection.onRequest('workspace/configuration', ({ items }) =>
      items.map(({ section, scopeUri }) => this.settings[scopeUri]?.[section] ?? this.settings[section] ?? {}),
    );
    this.connection.onRequest((method, params) => {
      this.asked.push(method);
      this.emit(method, params);
      return null;
    });
    this.connection.listen();
  }

  async start({
    capabilities = CAPABILITIES,
    folders = [''],
    initializationOptions = undefined,
    beforeInitialized = undefined,
  } = {}) {
    const workspaceFolders = folders.map((name) => ({ name, uri: this.uri(name) }));
    const params = {
      processId: process.pid,
      rootUri: this.uri(''),
      workspaceFolders,
      capabilities,
      initializationOptions,
    };
    const result = await this.request('initialize', params);
    await beforeInitialized?.();
    await this.notify('initialized', {});
    return result;
  }

  uri(name) {
    return name.includes(':') ? name : pathToFileURL(join(this.folder, name)).href;
  }

  request(method, params) {
    return this.connection.sendRequest(method, params);
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  /** A `textDocument/` request about a file. */
  ask(method, name, params = {}) {
    return this.request(`textDocument/${method}`, { textDocument: { uri: this.uri(name) }, ...params });
  }

  open(name, text, languageId = 'yaml') {
    this.versions.set(name, 1);
    return this.notify('textDocument/didOpen', { textDocument: { uri: this.uri(name), languageId, version: 1, text } });
  }

  /** `change` has a `text`, and a `range` unless it replaces everything. */
  change(name, change) {
    const version = this.versions.get(name) + 1;
    this.versions.set(name, version);
    return this.notify('textDocument/didChange', {
      textDocument: { uri: this.uri(name), version },
      contentChanges: [change],
    });
  }

  /** Waits for pushed diagnostics of the file's current version that pass `test`. */
  async diagnostics(name, test = (_diagnostics) => true) {
    for (;;) {
      const { version, diagnostics } = this.published.get(this.uri(name)) ?? {};
      if (diagnostics && (version === undefined || version === this.versions.get(name)) && test(diagnostics))
        return diagnostics;
      await once(this, 'published', { signal: AbortSignal.timeout(100_000) });
    }
  }

  async stop() {
    const exited = once(this.process, 'exit');
    await this.request('shutdown');
    await this.notify('exit');
    await exited;
    this.connection.dispose();
  }
}

export async function withClient(folder, options, use) {
  const client = new LanguageClient(folder, options);
  try {
    return await use(client, await client.start(options));
  } finally {
    await client.stop();
  }
}
