// Lets `npm start`, `npm test` and an install from a git URL work on a fresh clone.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// During `npm install --global`, npm's settings are inherited, and it leaves out the tools that the build needs.
const inherited = /^npm_config_(global|location|prefix|dry_run)$/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));

if (!existsSync('node_modules/esbuild'))
  execSync('npm ci --include=dev --no-audit --no-fund', { env, stdio: 'inherit' });
