import { appendFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { makeFolder } from '../../storage/make-folder';
import { readTextIfPresent } from '../../storage/read-text';
import { SurfError } from '../../text/errors';
import { git } from '../../workspace/git';

/**
 * Makes git ignore a file whose folder exists, and returns the sentence that says so; none outside a repository.
 * Throws when writing the file would show in `git status`.
 */
export async function hideFromGit(path: string): Promise<string | undefined> {
  const [folder, name] = [dirname(path), basename(path)];
  const found = await git(folder, 'rev-parse', '--git-path', 'info/exclude', '--show-prefix');
  if (/not a git repository/.test(found.stderr)) return undefined;
  if (!found.ok) throw new SurfError(`git failed: ${found.stderr.split('\n')[0]}`);
  if ((await git(folder, '--literal-pathspecs', 'ls-files', '--', name)).stdout) throw new SurfError('git tracks it');

  const [excludeFile = '', prefix = ''] = found.stdout.split(/\r?\n/);
  const exclude = resolve(folder, excludeFile);
  const literal = (text: string): string => text.replace(/[\\*?[]/g, '\\$&');
  // The second is the draft of an atomic write, which a `git status` at that moment would see.
  const patterns = [`/${literal(prefix + name)}`, `/${literal(`${prefix}.${name.slice(0, 60)}`)}.*.tmp`];
  const before = readTextIfPresent(exclude) ?? '';
  const missing = patterns.filter((pattern) => !before.split('\n').includes(pattern));
  if (missing.length > 0) {
    makeFolder(dirname(exclude));
    appendFileSync(exclude, `${before === '' || before.endsWith('\n') ? '' : '\n'}${missing.join('\n')}\n`);
  }
  if (!(await git(folder, 'check-ignore', '--quiet', '--', `./${name}`)).ok) {
    throw new SurfError('a .gitignore rule keeps git from ignoring it');
  }
  const state = missing.length > 0 ? `Added ${prefix}${name} to` : `${prefix}${name} is listed in`;
  return `${state} ${exclude}, so git status stays clean.`;
}
