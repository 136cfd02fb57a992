import { execSync } from 'node:child_process';
import { resolve } from 'node:path';
import './install.mjs';

execSync('npm run --silent package', { stdio: ['ignore', 'ignore', 'inherit'] });

console.log('$ kubefit plan examples/plan');
// Its first paragraph has the verdict and the cause.
console.log(execSync('node dist/kubefit.js plan examples/plan', { encoding: 'utf8' }).split('\n\n')[0]);
console.log(`
Install the extension:  code --install-extension "${resolve('kubefit.vsix')}"
Try the command:        node dist/kubefit.js fit examples`);
