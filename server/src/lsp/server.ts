import { type Connection, DidChangeConfigurationNotification, WatchKind } from './library';
import { packageVersion } from '../host/nodeHost';
import { serverCapabilities } from './capabilities';
import { registerCodeActions } from './codeActions';
import { registerCompletion } from './completion';
import { registerDecorations } from './decorations';
import { Diagnostics } from './diagnostics';
import { registerFitRequests } from './fitRequests';
import type { Inbox } from './inbox';
import { registerMigration } from './migration';
import { registerNavigation } from './navigation';
import { registerPlanRequests } from './planRequests';
import { registerRenderRequests } from './renderRequests';
import { Session } from './session';
import { SettingsSync } from './settings';

const WATCHERS = [
  { globPattern: '**/*.{yaml,yml,json,j2,jinja,jinja2,tpl,txt,env,properties,tgz}' },
  { globPattern: '**/Kustomization' },
  // A folder that is moved or deleted is reported by its own name alone.
  { globPattern: '**/*', kind: WatchKind.Create | WatchKind.Delete },
];

export function serve(connection: Connection, inbox: Inbox): void {
  const session = new Session(connection, inbox);
  const settings = new SettingsSync(session);
  new Diagnostics(session);
  for (const register of [
    registerCodeActions,
    registerCompletion,
    registerDecorations,
    registerMigration,
    registerNavigation,
    registerFitRequests,
    registerPlanRequests,
    registerRenderRequests,
  ]) {
    register(session);
  }

  connection.onInitialize((params) => {
    session.capabilities = params.capabilities;
    session.isOwnClient = params.initializationOptions?.syntaxCheckedElsewhere !== undefined;
    const isTrusted: unknown = params.initializationOptions?.isTrusted;
    session.renders.isTrusted = typeof isTrusted === 'boolean' ? isTrusted : undefined;
    settings.initialize(params);
    const serverInfo = { name: 'Kubefit', version: packageVersion() };
    return { capabilities: serverCapabilities(params.capabilities), serverInfo };
  });

  connection.onInitialized(() => {
    const { workspace } = session.capabilities;
    session.watch(WATCHERS);
    if (workspace?.didChangeConfiguration?.dynamicRegistration) {
      connection.client
        .register(DidChangeConfigurationNotification.type, { section: 'kubefit' })
        .catch(() => undefined);
    }
    settings.start();
  });

  connection.listen();
}
