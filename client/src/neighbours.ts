import { Disposable, extensions, workspace } from 'vscode';
import type { Neighbours } from '../../server/src/lsp/protocol';

export function currentNeighbours(): Neighbours {
  // VS Code checks JSON syntax itself.
  const builtIn = ['json', 'jsonc'];
  if (!extensions.getExtension('redhat.vscode-yaml')) return { syntaxCheckedElsewhere: builtIn };
  const yaml = workspace.getConfiguration('yaml');
  const schemas = Object.entries(yaml.get<Record<string, string | string[]>>('schemas') ?? {});
  const globs = schemas
    .filter(([schema]) => /^kubernetes$|kubernetes-json-schema/i.test(schema))
    .flatMap(([, glob]) => glob);
  // Microsoft's Kubernetes extension hands the schema to the YAML extension for every manifest.
  const everywhere = extensions.getExtension('ms-kubernetes-tools.vscode-kubernetes-tools') !== undefined;
  return {
    syntaxCheckedElsewhere: yaml.get('validate') === false ? builtIn : [...builtIn, 'yaml'],
    kubernetesSchemaGlobs: everywhere ? ['*.{yaml,yml}'] : globs,
  };
}

export function onNeighboursChanged(listener: () => void): Disposable {
  return Disposable.from(
    extensions.onDidChange(listener),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('yaml') && listener()),
  );
}
