import { createConnection } from 'vscode-languageserver/node';
import { serve } from './server';

// The library reads its transport from the arguments, and refuses to start without one.
if (!process.argv.some((argument) => /^--(stdio|node-ipc|socket|pipe)\b/.test(argument))) process.argv.push('--stdio');

serve(createConnection());
