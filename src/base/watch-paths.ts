// Watches files, by events where the system gives them and always by polling.
import { watch } from 'chokidar';
import { stampText } from './files';

/** chokidar can swallow the last event of a burst, so each hint is followed by a second look. */
const SECOND_LOOK_MS = 80;

export interface PathWatch {
  /** Replaces what is watched. A path counts as changed once when it is new, which closes the gap before this call. */
  follow(hinted: string[], polled: string[]): void;
  close(): Promise<void>;
}

/**
 * Reports paths whose size, time or existence changed. All are polled, which works on any file system and for what
 * does not exist yet. The `hinted` files are also looked at as soon as the system says that they changed.
 */
export function watchPaths(onChange: (paths: string[]) => void, pollMs: number): PathWatch {
  let signatures = new Map<string, string | undefined>();
  let hintedFiles: string[] = [];
  let watched = new Set<string>();
  let secondLook: NodeJS.Timeout | undefined;
  const hints = watch([], { ignoreInitial: true, depth: 0, atomic: false });
  const poll = setInterval(() => look([...signatures.keys()]), pollMs);

  function look(paths: string[]): void {
    const changed = paths.filter((path) => {
      const [before, now] = [signatures.get(path), stampText(path)];
      signatures.set(path, now);
      return now !== before;
    });
    if (changed.length > 0) onChange(changed);
  }
  function takeHint(): void {
    look(hintedFiles);
    clearTimeout(secondLook);
    secondLook = setTimeout(() => look(hintedFiles), SECOND_LOOK_MS);
  }
  // Where watching fails, as when the system's limit of watches is reached, the poll still works.
  hints.on('all', takeHint).on('error', () => undefined);

  return {
    follow(hinted, polled) {
      signatures = new Map([...hinted, ...polled].map((path) => [path, signatures.get(path)]));
      hintedFiles = hinted;
      const wanted = new Set(hinted.filter((path) => (signatures.get(path) ?? stampText(path)) !== ''));
      for (const path of watched) if (!wanted.has(path)) hints.unwatch(path);
      for (const path of wanted) if (!watched.has(path)) hints.add(path);
      watched = wanted;
    },
    close() {
      clearInterval(poll);
      clearTimeout(secondLook);
      return hints.close();
    },
  };
}
