import type { Rule } from '../rule';
import { adminAccessLabel } from './adminAccessLabel';
import { invalidDerivedAttribute } from './derivedAttribute';
import { driverNameCase } from './driverNameCase';
import { duplicateInPool } from './duplicateInPool';
import { incompletePool } from './incompletePool';
import { nodeNameWithClaims } from './nodeNameWithClaims';
import { tooManyDevices } from './tooManyDevices';
import { unenforcedLimit } from './unenforcedLimit';
import { unknownClaimRequest } from './unknownClaimRequest';
import { unknownCounter } from './unknownCounter';
import { unresolvedClaim } from './unresolvedClaim';
import { unusedClaim } from './unusedClaim';

export const claimRules: readonly Rule[] = [
  invalidDerivedAttribute,
  unresolvedClaim,
  unknownClaimRequest,
  unusedClaim,
  nodeNameWithClaims,
  adminAccessLabel,
  tooManyDevices,
  unenforcedLimit,
  incompletePool,
  duplicateInPool,
  unknownCounter,
  driverNameCase,
];
