import { readFileSync, writeFileSync } from 'node:fs';
import { rulesPage } from './rules';
import { withRuleNames } from './ruleSetting';

writeFileSync('docs/rules.md', rulesPage());
writeFileSync('package.json', withRuleNames(readFileSync('package.json', 'utf8')));
