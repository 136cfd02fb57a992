import type { Provider } from '../provider';
import { claimFromLimit } from './claimFromLimit';
import { gangJob } from './gangJob';
import { nativePodGroup } from './nativePodGroup';
import { requestShare } from './requestShare';
import { runInUserNamespace } from './userNamespace';

export const refactoringProviders: readonly Provider[] = [
  claimFromLimit,
  requestShare,
  gangJob,
  nativePodGroup,
  runInUserNamespace,
].map((refactorings) => ({ refactorings }));
