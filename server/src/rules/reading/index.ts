import type { Rule } from '../rule';
import { curlyQuotes } from './curlyQuotes';
import { duplicateKey } from './duplicateKey';
import { overLimit } from './overLimit';
import { specialSpace } from './specialSpace';
import { yamlSyntax } from './yamlSyntax';

export const readingRules: readonly Rule[] = [yamlSyntax, overLimit, specialSpace, duplicateKey, curlyQuotes];
