import QuickLRU from 'quick-lru';
import { cached } from '../../base/collections';
import type { Expr } from '../../cel/ast';
import { Expression } from '../../cel/compile/expression';
import { Failure } from '../../cel/failure';
import { typeNameOf } from '../../cel/values';
import type { SelectorDevice } from './device';
import { featuresKey, selectorEnvironment, type SelectorFeatures } from './environment';
import { traceDevice, type DevicePath, type DeviceUse, type Read } from './paths';

const cache = new QuickLRU<string, Selector>({ maxSize: 500 });

/** Compiles a selector as the API server does on create. The latest results are cached. */
export function compileSelector(text: string, features: SelectorFeatures): Selector {
  return cached(cache, featuresKey(features) + text, () => new Selector(text, features));
}

/** An expression over `device`. */
export class Selector extends Expression<SelectorDevice> {
  private use: DeviceUse | undefined;

  constructor(
    text: string,
    readonly features: SelectorFeatures,
  ) {
    super(text, selectorEnvironment(features));
  }

  /** The part of `device` that a node stands for, as in `["attributes", domain, name]`. */
  pathOf(node: Expr): DevicePath | undefined {
    return this.deviceUse()?.paths.get(node);
  }

  /** The attributes and capacities that decide the result, or `undefined` if they cannot be listed. */
  get reads(): readonly Read[] | undefined {
    return this.deviceUse()?.reads;
  }

  /** What the scheduler gets for this device. A failure aborts the whole allocation. */
  matches(device: SelectorDevice): boolean | Failure {
    if (!this.tree || this.cost === undefined) return this.invalid();
    const result = this.evaluate(this.tree, device);
    if (typeof result === 'boolean' || result instanceof Failure) return result;
    return new Failure('type', `the result is ${typeNameOf(result)}, not true or false`).at(this.tree);
  }

  private deviceUse(): DeviceUse | undefined {
    return (this.use ??= this.tree && this.checked && traceDevice(this.tree, this.checked));
  }
}
