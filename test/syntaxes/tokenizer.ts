import { readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const INJECTION = readJson(new URL('../../syntaxes/cel.injection.json', import.meta.url));

/** Unlike VS Code's grammar, this one leaves indentation alone, as older YAML grammars do. */
const STAND_IN = {
  scopeName: 'source.yaml',
  patterns: [
    { name: 'comment.yaml', match: '#.*' },
    { name: 'string.block.yaml', begin: '[|>]-?$', end: '^(?=\\S)' },
    { match: '([\\w-]+)(:)(?=\\s|$)', captures: { 1: { name: 'entity.name.tag.yaml' } } },
    { name: 'string.quoted.yaml', match: '"(\\\\.|[^"\\\\])*"|\'[^\']*\'' },
    { name: 'string.unquoted.yaml', match: '\\w+' },
  ],
};

/** The YAML grammars to inject into: the stand-in, and VS Code's own if a code-server is named. */
export function hostGrammars() {
  const prefix = process.env.KUBEFIT_CODE_SERVER;
  const folder = prefix && join(prefix, 'share/code-server/lib/vscode/extensions/yaml/syntaxes');
  const real = folder ? [['VS Code', readdirSync(folder).map((name) => readJson(join(folder, name)))]] : [];
  return [['a stand-in', [STAND_IN]], ...real];
}

/** Gives a function from a text to its tokens, each with its text and scopes. */
export async function tokenizerFor(hosts, { inject }) {
  await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async (scope) => [INJECTION, ...hosts].find(({ scopeName }) => scopeName === scope),
    getInjections: (scope) => (inject && scope === 'source.yaml' ? [INJECTION.scopeName] : []),
  });
  const grammar = await registry.loadGrammar('source.yaml');
  return (text) => {
    let state = textmate.INITIAL;
    return text.split('\n').flatMap((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      return tokens.map(({ startIndex, endIndex, scopes }) => ({ text: line.slice(startIndex, endIndex), scopes }));
    });
  };
}
