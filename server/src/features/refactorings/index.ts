import type { Provider } from '../provider';

export const refactoringProviders: readonly Provider[] = [];
