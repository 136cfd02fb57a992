import { chmodSync } from 'node:fs';
import { build } from 'esbuild';
import { writeDescriptions } from './scripts/descriptions.mjs';

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  outdir: 'dist',
  // Names are kept, so that a stack trace in a bug report can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'warning',
};

/** The command loads a front end's own bundle, and holds no copy of either. */
const frontEndsApart = {
  name: 'front-ends-apart',
  setup(builder) {
    builder.onResolve({ filter: /^\.\/(lsp|cli)\/main$/ }, ({ path }) => ({
      path: path.includes('lsp') ? './server.js' : './cli.js',
      external: true,
    }));
  },
};

await Promise.all([
  build({
    ...common,
    entryPoints: {
      extension: 'client/src/extension.ts',
      server: 'server/src/lsp/main.ts',
      cli: 'server/src/cli/main.ts',
    },
    external: ['vscode'],
  }),
  build({
    ...common,
    entryPoints: { kubefit: 'server/src/main.ts' },
    banner: { js: '#!/usr/bin/env node' },
    supported: { 'dynamic-import': false },
    plugins: [frontEndsApart],
  }),
]);
writeDescriptions('dist/schemas');
chmodSync('dist/kubefit.js', 0o755);
