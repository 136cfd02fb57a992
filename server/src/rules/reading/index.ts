import type { Rule } from '../rule';
import { curlyQuotes } from './curlyQuotes';
import { duplicateKey } from './duplicateKey';
import { overLimit } from './overLimit';
import { specialSpace } from './specialSpace';
import { unreadableFile } from './unreadableFile';
import { yamlSyntax } from './yamlSyntax';

export const readingRules: readonly Rule[] = [
  unreadableFile,
  yamlSyntax,
  overLimit,
  specialSpace,
  duplicateKey,
  curlyQuotes,
];
