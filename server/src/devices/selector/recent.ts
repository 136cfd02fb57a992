const KEPT = 100;

/** Results by the object that they were worked out from and a key. Typing makes ever new keys, so old ones go. */
export class RecentResults<T> {
  private readonly byOwner = new WeakMap<object, Map<string, T>>();

  get(owner: object, key: string, compute: () => T): T {
    const results = this.byOwner.get(owner) ?? new Map<string, T>();
    this.byOwner.set(owner, results);
    const result = results.get(key) ?? compute();
    results.delete(key);
    results.set(key, result);
    if (results.size > KEPT) results.delete(results.keys().next().value ?? '');
    return result;
  }
}
