import { writeFileSync } from 'node:fs';
import { rulesPage } from './rules';

writeFileSync('docs/rules.md', rulesPage());
