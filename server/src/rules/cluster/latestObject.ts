import type { KubeObject } from '../../manifest/objects';
import type { RuleContext } from '../rule';

/** Lets rules share work. They all see one object before the next, so one remembered result is enough. */
export function forLatestObject<Result>(
  compute: (object: KubeObject, context: RuleContext) => Result,
): (object: KubeObject, context: RuleContext) => Result {
  let latest: { object: KubeObject; context: RuleContext; result: Result } | undefined;
  return (object, context) => {
    if (latest?.object !== object || latest.context !== context)
      latest = { object, context, result: compute(object, context) };
    return latest.result;
  };
}
