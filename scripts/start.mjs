import { execSync } from 'node:child_process';
import { resolve } from 'node:path';
import './install.mjs';

function show(command, args) {
  console.log(`\n$ kubefit ${command} ${args}`);
  try {
    execSync(`node dist/kubefit.js ${command} ${args}`, { stdio: 'inherit' });
  } catch (error) {
    // Some examples are meant not to fit, which is status 1.
    if (error.status !== 1 || command !== 'fit') throw error;
  }
}

execSync('node esbuild.mjs', { stdio: 'inherit' });
show('check', 'examples');
show('fit', 'examples');
execSync('npm run --silent package', { stdio: ['ignore', 'ignore', 'inherit'] });
console.log(`\nInstall the extension with:\n\n  code --install-extension "${resolve('kubefit.vsix')}"\n`);
