import { GlobError, globMatcher } from '../base/glob';
import { type InitializeParams, MessageType, ShowMessageNotification } from './library';
import { withoutLinks } from '../base/labels';
import { Field } from '../kube/field';
import { formatPath, isMap, type Value } from '../kube/value';
import { ALL_RULES } from '../service/catalogue';
import { readSettings, type Settings } from '../service/settings';
import { type Neighbours, NEIGHBOURS_CHANGED } from './protocol';
import type { Session } from './session';
import { pathOf } from './uris';

/** Settings of the `kubefit` section that concern the editor, and have no twin in `.kubefit.yaml`. */
const EDITOR_ONLY = new Set(['trace', 'codeLens', 'autoRender']);

/** Follows the client's folders and settings, and hands them to the service. */
export class SettingsSync {
  private folders: string[] = [];
  private neighbours: Neighbours = {};
  /** By folder URI; the empty key is for files outside every folder. */
  private settings = new Map<string, Settings>();
  private latestFetch = 0;

  constructor(private readonly session: Session) {
    session.connection.onDidChangeConfiguration(({ settings }) => void this.fetch(settings?.kubefit));
    session.connection.onNotification(NEIGHBOURS_CHANGED, (neighbours: Neighbours) => {
      this.neighbours = neighbours;
      this.apply();
    });
  }

  initialize({ workspaceFolders, rootUri, initializationOptions }: InitializeParams): void {
    this.folders = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    this.neighbours = initializationOptions ?? {};
    this.apply();
  }

  start(): void {
    if (this.session.capabilities.workspace?.workspaceFolders) {
      this.session.connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const kept = this.folders.filter((folder) => !removed.some(({ uri }) => uri === folder));
        this.folders = [...kept, ...added.map(({ uri }) => uri)];
        this.apply();
        void this.fetch(undefined);
      });
    }
    void this.fetch(undefined);
  }

  /** `pushed` is what a client that cannot be asked has sent. */
  private async fetch(pushed: Value | undefined): Promise<void> {
    const fetch = ++this.latestFetch;
    const { connection, capabilities } = this.session;
    const scopes = ['', ...this.folders];
    const items = scopes.map((scope) => ({ section: 'kubefit', scopeUri: scope || undefined }));
    const sections: (Value | undefined)[] = capabilities.workspace?.configuration
      ? await connection.workspace.getConfiguration(items).catch(() => [])
      : scopes.map(() => pushed);
    if (fetch !== this.latestFetch) return;
    const describe = (): string =>
      JSON.stringify([...this.settings].filter(([, one]) => Object.values(one).some(Boolean)));
    const before = describe();
    const complaints = new Set<string>();
    this.settings = new Map(scopes.map((scope, i) => [scope, read(sections[i], complaints)]));
    for (const complaint of complaints)
      void connection.sendNotification(ShowMessageNotification.type, {
        type: MessageType.Warning,
        message: withoutLinks(complaint),
      });
    const showsLenses = new Field(sections[0]).get('codeLens').boolean ?? true;
    const lensesChanged = showsLenses !== this.session.showsLenses;
    this.session.showsLenses = showsLenses;
    const { renders } = this.session;
    const [wasRendering, autoRender] = [
      renders.autoRender,
      new Field(sections[0]).get('autoRender').boolean ?? renders.isTrusted !== undefined,
    ];
    renders.autoRender = autoRender;
    if (autoRender !== wasRendering) renders.noticeChange(true);
    if (lensesChanged || describe() !== before) this.apply();
  }

  private apply(): void {
    const { syntaxCheckedElsewhere = [], kubernetesSchemaGlobs = [] } = this.neighbours;
    const covered = kubernetesSchemaGlobs
      .map((glob) => globMatcher(`**/${glob.replace(/^\.?\//, '')}`))
      .flatMap((matcher) => (matcher instanceof GlobError ? [] : matcher));
    this.session.syntaxCheckedElsewhere = syntaxCheckedElsewhere;
    this.session.configure({
      projects: this.folders.map((uri) => ({ roots: [pathOf(uri)], settings: this.settings.get(uri) })),
      settings: this.settings.get(''),
      currentFolder: this.folders[0] && pathOf(this.folders[0]),
      isCoveredByYamlExtension: (path) => covered.some((matches) => matches(path)),
    });
  }
}

function read(section: Value | undefined, complaints: Set<string>): Settings {
  // An editor reports an untouched setting as empty, which must not count as a choice.
  const isChosen = (value: Value): boolean =>
    typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : Boolean(value);
  const chosen = Object.entries(isMap(section) ? section : {}).filter(
    ([key, value]) => !EDITOR_ONLY.has(key) && isChosen(value),
  );
  const { settings, problems } = readSettings(new Field(Object.fromEntries(chosen)), ALL_RULES);
  for (const { field, message } of problems) complaints.add(`Setting kubefit.${formatPath(field.path)}: ${message}`);
  return settings;
}
