import type { Provider } from '../provider';

export const userNamespaceProviders: readonly Provider[] = [];
