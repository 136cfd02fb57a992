import { authoringProviders } from './authoring';
import { fitProviders } from './fit';
import type { Provider } from './provider';
import { refactoringProviders } from './refactorings';
import { selectorProviders } from './selectors';
import { userNamespaceProviders } from './userns';

/** The answer about this very manifest comes before the general documentation. */
export const PROVIDERS: readonly Provider[] = [
  ...fitProviders,
  ...selectorProviders,
  ...userNamespaceProviders,
  ...authoringProviders,
  ...refactoringProviders,
];
