import type { Provider } from '../provider';
import { selectorCompletions } from './completion';
import { selectorDefinitions } from './definitions';
import { selectorHover } from './hover';
import { selectorSignature } from './signature';
import { selectorTokens } from './tokens';

export const selectorProviders: readonly Provider[] = [
  {
    hover: selectorHover,
    complete: selectorCompletions,
    signature: selectorSignature,
    definitions: selectorDefinitions,
    tokens: selectorTokens,
  },
];
