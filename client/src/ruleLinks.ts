import { Uri, commands, type Diagnostic, type ExtensionContext } from 'vscode';

const SHOW_RULE = 'kubefit.showRule';

/** The server links to the manual's source file. Here the link opens it rendered, at the rule. */
export function linkToManual(diagnostic: Diagnostic): void {
  if (typeof diagnostic.code !== 'object') return;
  const { value } = diagnostic.code;
  diagnostic.code = { value, target: Uri.from({ scheme: 'command', path: SHOW_RULE, query: JSON.stringify([value]) }) };
}

export function activateRuleLinks(context: ExtensionContext): void {
  const manual = Uri.joinPath(context.extensionUri, 'docs', 'rules.md');
  context.subscriptions.push(
    commands.registerCommand(SHOW_RULE, (rule?: string) =>
      commands.executeCommand('markdown.showPreviewToSide', manual.with({ fragment: rule ?? '' })),
    ),
  );
}
