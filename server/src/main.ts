// The `kubefit` command. The two front ends are bundled apart, so that each loads only its own code.
import { join } from 'node:path';
import { runBundle } from './host/codeCache';

/** Filled in by the build. */
declare const BUNDLE_HASHES: Readonly<Record<'cli' | 'server', string>>;

const bundle = process.argv[2] === 'lsp' && !process.argv.includes('--help') ? 'server' : 'cli';
runBundle(join(__dirname, `${bundle}.js`), BUNDLE_HASHES[bundle]);
