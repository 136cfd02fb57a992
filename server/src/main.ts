// The `kubefit` command. The two front ends are bundled apart, so that each loads only its own code.
import { join } from 'node:path';
import { runBundle } from './host/codeCache';

/** Filled in by the build. */
declare const BUNDLE_HASHES: Readonly<Record<'cli' | 'server', string>>;

const bundle = process.argv[2] === 'lsp' && !process.argv.includes('--help') ? 'server' : 'cli';
// A command ends before V8's inlining has earned back the time spent compiling it.
if (bundle === 'cli') process.getBuiltinModule('node:v8').setFlagsFromString('--no-turbo-inlining');
runBundle(join(__dirname, `${bundle}.js`), BUNDLE_HASHES[bundle]);
