import { asArray, asObject } from '../base/json';

/** A map that forgets its oldest entries, so that a reader's saved state stays small. */
export class Recent<Value> extends Map<string, Value> {
  /** `saved` is what `entries` gave earlier; an entry that `revive` refuses is dropped. */
  constructor(
    private readonly capacity: number,
    saved: unknown,
    revive: (value: unknown) => Value | undefined,
  ) {
    super();
    for (const entry of asArray(saved)) {
      const [key, stored] = asArray(entry);
      const value = revive(stored);
      if (typeof key === 'string' && value !== undefined) this.set(key, value);
    }
  }

  override set(key: string, value: Value): this {
    super.set(key, value);
    if (this.size > this.capacity) this.delete(this.keys().next().value ?? key);
    return this;
  }

  take(key: string): Value | undefined {
    const value = this.get(key);
    this.delete(key);
    return value;
  }
}

/** `defaults`, with each field that `saved` holds in the same type. */
export function withSaved<Fields extends object>(defaults: Fields, saved: unknown): Fields {
  const stored = asObject(saved);
  const kept = Object.entries(defaults).filter(([key, value]) => typeof stored[key] === typeof value);
  return { ...defaults, ...Object.fromEntries(kept.map(([key]) => [key, stored[key]])) };
}
