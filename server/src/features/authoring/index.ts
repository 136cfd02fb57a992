import type { Provider } from '../provider';

export const authoringProviders: readonly Provider[] = [];
