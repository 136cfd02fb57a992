import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** A layer may import the layers before it, never those after it. */
const CORE = [
  'base',
  'kube',
  'manifest',
  'cel',
  'apiserver',
  'devices',
  'allocator',
  'scheduler',
  'workspace',
  'render',
  'analysis',
  'wording',
  'rules',
  'features',
  'service',
];
const FRONT_ENDS = ['lsp', 'cli'];
const LAYERS = [...CORE, 'host', ...FRONT_ENDS];
/** These take plain data, so they may not know how it was written down. */
const TEXT_FREE = ['cel', 'allocator', 'scheduler'];

function importRule(layer) {
  const later = FRONT_ENDS.includes(layer)
    ? FRONT_ENDS.filter((other) => other !== layer)
    : LAYERS.slice(LAYERS.indexOf(layer) + 1);
  const banned = TEXT_FREE.includes(layer) ? ['manifest', ...later] : later;
  const patterns = [
    { regex: `^(\\.\\./)+(${banned.join('|')})/`, message: `${layer}/ may import only the layers above it.` },
    layer !== 'manifest' && { regex: '^yaml$', message: 'Only manifest/ knows the YAML parser.' },
    layer !== 'lsp' && { regex: '^vscode', message: 'Only lsp/ knows the protocol.' },
    CORE.includes(layer) && {
      // `node:path` only does arithmetic.
      regex: `^(node:(?!path$).*|${builtinModules.join('|')})$`,
      message: 'The core does no IO: the host injects it.',
    },
  ].filter(Boolean);
  return { files: [`server/src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['client/src/**/*.ts', 'server/src/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  {
    files: ['server/src/**/*.ts'],
    ignores: ['server/src/cli/terminal.ts'],
    rules: {
      'no-console': 'error',
      'no-restricted-properties': [
        'error',
        ...['stdout', 'stderr'].map((property) => ({
          object: 'process',
          property,
          message: 'Print through cli/terminal.ts, which keeps text as text.',
        })),
      ],
    },
  },
  LAYERS.map(importRule),
);
