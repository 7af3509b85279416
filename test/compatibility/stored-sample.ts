import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { sandbox } from '../support/sandbox';

const REBUILT = /\/(?:cache|app|bin)\/|\/\.git\/(?!info\/exclude)|\.calls$/;

/** Journals are named after the paths that they describe, so a sample opens only in the place where it was made. */
function samplesAt(place) {
  const removePlace = () => rmSync(place, { recursive: true, force: true });
  function emptyPlace() {
    removePlace();
    return sandbox(place);
  }

  /** Keeps every file of the home and the workspace that cannot be rebuilt, by its path, in a new fixture. */
  function save(sample) {
    const host = new RegExp(`\\b${hostname()}\\b`, 'g');
    const files = readdirSync(place, { recursive: true })
      .filter((file) => statSync(join(place, file)).isFile() && !REBUILT.test(file))
      .sort()
      .map((file) => [file, readFileSync(join(place, file), 'utf8').replace(host, 'example-host')]);
    mkdirSync(dirname(sample), { recursive: true });
    writeFileSync(sample, `${JSON.stringify(Object.fromEntries(files), null, 2)}\n`, { flag: 'wx' });
    removePlace();
  }

  function restore(sample, box = emptyPlace()) {
    for (const [file, text] of Object.entries(JSON.parse(readFileSync(sample, 'utf8'))))
      box.write(join(place, file), text);
    return box;
  }
  return { emptyPlace, removePlace, save, restore };
}

/** One of each stored format, in `fixtures/stored`. */
export const FORMATS = samplesAt('/tmp/context-surf-stored-sample');
/** What `everyday-use.ts` leaves, in `fixtures/everyday`. */
export const EVERYDAY = samplesAt('/tmp/context-surf-everyday-sample');
