/** A result, and what was read to get it. */
export interface Tracked<T> {
  readonly value: T;
  readonly reads: ReadonlySet<string>;
  readonly time: number;
}

/** Notes what a computation reads, or looks for and misses, so that it is redone only when one of those changes. */
export class Dependencies {
  private clock = 0;
  private everythingChangedAt = 0;
  private readonly changedAt = new Map<string, number>();
  private readonly watchers: ((key: string) => void)[] = [];
  private reading: Set<string> | undefined;

  read(key: string): void {
    this.reading?.add(key);
  }

  changed(key: string): void {
    this.changedAt.set(key, ++this.clock);
    for (const watcher of this.watchers) watcher(key);
  }

  /** For a cache that rests on too many keys to hand them on, and stands for them with one of its own. */
  watch(watcher: (key: string) => void): void {
    this.watchers.push(watcher);
  }

  everythingChanged(): void {
    this.changedAt.clear();
    this.everythingChangedAt = ++this.clock;
  }

  isFresh({ reads, time }: Tracked<unknown>): boolean {
    if (time < this.everythingChangedAt) return false;
    if (time < this.clock) for (const key of reads) if ((this.changedAt.get(key) ?? 0) > time) return false;
    return true;
  }

  /** `previous` if it still holds, else a new result. Either way its reads count for the computation around it. */
  reuse<T>(previous: Tracked<T> | undefined, compute: () => T): Tracked<T> {
    const result = previous && this.isFresh(previous) ? previous : this.track(compute);
    if (this.reading) for (const key of result.reads) this.reading.add(key);
    return result;
  }

  private track<T>(compute: () => T): Tracked<T> {
    const outer = this.reading;
    const reads = (this.reading = new Set());
    try {
      // The time is taken last, because a lookup may load the files that it then reads.
      return { value: compute(), reads, time: this.clock };
    } finally {
      this.reading = outer;
    }
  }
}
