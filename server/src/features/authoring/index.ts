import type { Provider } from '../provider';
import { complete } from './completion';
import { hover } from './hover';
import { navigation } from './navigation';

export const authoringProviders: readonly Provider[] = [{ hover, complete }, navigation];
