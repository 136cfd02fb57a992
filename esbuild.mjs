import { chmodSync } from 'node:fs';
import { build } from 'esbuild';
import { writeDescriptions } from './scripts/descriptions.mjs';
import { writeLicences } from './scripts/licences.mjs';

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  outdir: 'dist',
  // Names are kept, so that a stack trace in a bug report can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
};

/** Large, and required only for broken YAML or a regular expression. In files of their own, a start need not parse them. */
const LATE_LIBRARIES = ['yaml', 're2js'];
const lateLibraries = {
  name: 'late-libraries',
  setup: ({ onResolve }) =>
    onResolve({ filter: new RegExp(`^(${LATE_LIBRARIES.join('|')})$`) }, ({ path, kind }) =>
      kind === 'require-call' ? { path: `./${path}.js`, external: true } : undefined,
    ),
};

const { metafile } = await build({
  ...common,
  entryPoints: {
    extension: 'client/src/extension.ts',
    server: 'server/src/lsp/main.ts',
    relay: 'server/src/lsp/relay.ts',
    cli: 'server/src/cli/main.ts',
    ...Object.fromEntries(LATE_LIBRARIES.map((name) => [name, name])),
  },
  plugins: [lateLibraries],
  external: ['vscode'],
  metafile: true,
});
await build({
  ...common,
  entryPoints: { kubefit: 'server/src/main.ts' },
  banner: { js: '#!/usr/bin/env node' },
});
chmodSync('dist/kubefit.js', 0o755);
writeDescriptions('dist/schemas');
writeLicences(Object.keys(metafile.inputs), 'dist/licences.txt');
