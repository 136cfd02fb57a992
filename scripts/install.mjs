// Lets `npm start`, `npm test` and an install from a git URL work on a fresh clone.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

// During `npm install --global`, npm's settings are inherited, and it leaves out the tools that the build needs.
const inherited = /^npm_config_(global|location|prefix|dry_run)$/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));

if (!existsSync('node_modules/esbuild'))
  execSync('npm ci --include=dev --no-audit --no-fund', { env, stdio: 'inherit' });

// For a global install from git, npm first links the package's place to its temporary clone, then unpacks through
// that link and deletes the clone. The second time that it runs this script, the link can safely go.
const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isFirstTime } = process.env;
if (isGlobal && prefix && !isFirstTime && basename(process.cwd()).startsWith('git-clone')) {
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'kubefit');
  if (existsSync(place) && lstatSync(place).isSymbolicLink() && realpathSync(place) === realpathSync('.')) {
    unlinkSync(place);
    mkdirSync(place);
  }
}
