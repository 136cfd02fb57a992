import type { Provider } from '../provider';

export const selectorProviders: readonly Provider[] = [];
