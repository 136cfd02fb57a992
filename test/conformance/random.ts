import { createHash } from 'node:crypto';

/** A random source that depends on its seed alone. `new Random(seed, index)` gives each case a stream of its own. */
export class Random {
  private state: bigint;

  constructor(...seed: (number | string)[]) {
    this.state = createHash('sha256').update(seed.join('/')).digest().readBigUInt64BE();
  }

  /** From 0 up to, but not including, 1: the high bits of a 64-bit linear congruential generator. */
  next(): number {
    this.state = BigInt.asUintN(64, this.state * 6364136223846793005n + 1442695040888963407n);
    return Number(this.state >> 32n) / 2 ** 32;
  }

  /** From `min` to `max`, both included. */
  int(min: number, max: number): number {
    return min + Math.floor(this.next() * (max - min + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw new Error('There is nothing to pick from.');
    return items[this.int(0, items.length - 1)] as Item;
  }

  weighted<Item>(choices: readonly (readonly [weight: number, item: Item])[]): Item {
    let left = this.next() * choices.reduce((sum, [weight]) => sum + weight, 0);
    const choice = choices.find(([weight]) => (left -= weight) < 0);
    if (!choice) throw new Error('There is nothing to pick from.');
    return choice[1];
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.int(0, left.length - 1), 1));
  }
}
