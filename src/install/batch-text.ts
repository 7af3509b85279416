// Paths in a batch file. cmd reads the file in the console's code page, which differs from one console to the next, so
// its text must be ASCII. File names reach cmd as Unicode, so each other name is kept as that of an empty file.
import { join } from 'node:path';
import { fingerprint } from '../base/text';

export interface BatchPath {
  /** The lines that must come first. They need the script's own folder in `SURF_HERE`. */
  lookups: string[];
  /** To stand between double quotes. */
  text: string;
  /** The empty files that those lines read, from the script's folder. */
  files: string[];
}

export function batchPath(path: string): BatchPath {
  const [lookups, files]: [string[], string[]] = [[], []];
  const names = path.split('\\').map((name) => {
    if (/^[ -~]*$/.test(name)) return name.replaceAll('%', '%%');
    const key = fingerprint(name);
    files.push(join('names', key, `${name}.name`));
    lookups.push(`for /r "%SURF_HERE%names\\${key}" %%f in (*.name) do set "SURF_NAME_${key}=%%~nf"`);
    return `%SURF_NAME_${key}%`;
  });
  return { lookups, text: names.join('\\'), files };
}
