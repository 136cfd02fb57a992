import type { Manual, Rule } from '../rule';
import type { FaultRule } from './checker';
import { faultsOf } from './judge';
import { MANUALS } from './manuals';

/** These look at one value, so they also hold for a patch or a partly templated object. */
const STANDING_ALONE: readonly FaultRule[] = ['invalid-name', 'invalid-value', 'limit-exceeded'];

/** One pass finds all faults of an object; each rule reports those of its sort. */
function ruleFor([name, manual]: [FaultRule, Manual]): Rule {
  return {
    name,
    severity: 'error',
    manual,
    foreign: true,
    standsAlone: STANDING_ALONE.includes(name),
    check(object, context) {
      for (const { rule, field, message, options, dropped } of faultsOf(object, context))
        if (rule === name && !dropped) context.report(field, message, options);
    },
  };
}

export const validationRules: readonly Rule[] = (Object.entries(MANUALS) as [FaultRule, Manual][]).map(ruleFor);
