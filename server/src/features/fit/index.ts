import type { Provider } from '../provider';

export const fitProviders: readonly Provider[] = [];
