// Small questions to a store that lies beside the transcripts, which a watcher asks again and again.
import { causeOf } from '../../base/errors';
import { stampText } from '../../base/files';
import { SECOND } from '../../base/time';
import { storeFiles, withStore, type Store } from './sqlite';

const MOST_REMEMBERED = 500;
/** A locked store makes each question wait, and one lock would be met by every session. */
const RETRY_AFTER = 2 * SECOND;

/** Neither is there when the store does not exist. */
interface Answer<Value> {
  value?: Value;
  /** Why the store cannot be read, as a sentence. The value is then the last one that it gave. */
  fault?: string;
}

const faults = new Map<string, { at: number; stamp: string; fault: string }>();

/** Gives a function that asks about one key. It opens the store only if that has changed, and not within `keptFor`. */
export function lookUp<Value>(
  ask: (store: Store, key: string) => Value,
): (file: string, key: string, keptFor?: number) => Answer<Value> {
  const known = new Map<string, { at: number; stamp: string; value: Value }>();
  return (file, key, keptFor = 0) => {
    const [stamps, name, at] = [storeFiles(file).map(stampText), `${file} ${key}`, Date.now()];
    if (stamps[0] === '') return {};
    const [stamp, last, failed] = [stamps.join(), known.get(name), faults.get(file)];
    if (last && (last.stamp === stamp || at - last.at < keptFor)) return { value: last.value };
    if (failed?.stamp === stamp && at - failed.at < RETRY_AFTER) return { value: last?.value, fault: failed.fault };
    try {
      const value = withStore(file, (store) => ask(store, key));
      if (known.size >= MOST_REMEMBERED) known.clear();
      known.set(name, { at, stamp, value });
      return { value };
    } catch (error) {
      const fault = `Cannot read ${file}: ${causeOf(error)}.`;
      faults.set(file, { at, stamp, fault });
      return { value: last?.value, fault };
    }
  };
}
