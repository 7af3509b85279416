// Finds and reads the instruction files that an agent loads for a session.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Instructions } from '../agents/agent';
import { describeError, SurfError } from '../base/errors';
import { MEGABYTE, readText } from '../base/files';
import { thisMachine } from '../base/home';
import { asString } from '../base/json';
import { fencedLines, readFrontMatter } from '../base/markdown';
import { displayPath, isInside, pathWithin } from '../base/paths';
import { realPath, staysInside } from '../base/workspace';
import { matchesGlob } from '../rules/rule';

interface InstructionSearch {
  root: string;
  /** The session's folder, at or below `root`. */
  cwd: string;
  /** The agent's data folder. */
  home: string | undefined;
  /** Files that the session read or edited, which bring their folders' instructions into play. */
  touched: string[];
}

interface InstructionFiles {
  files: { path: string; text: string }[];
  problems: string[];
  /** Where a file would count if it appeared. */
  watch: string[];
}

type RuleFolder = NonNullable<Instructions['ruleFolder']>;

const LARGEST_DOCUMENT = MEGABYTE / 2;
const MOST_FILES = 60;
const DEEPEST_IMPORT = 5;

/** A document of the workspace. A cloned repository must not be able to show us a file from outside it. */
export function readWorkspaceDocument(root: string, path: string): string {
  if (!staysInside(root, path)) throw new SurfError(`${path} is not read, as it leads out of the workspace.`);
  return readText(path, LARGEST_DOCUMENT);
}

/** The files that this agent loads for this session, from the most general to the most specific, with their imports. */
export function readInstructionFiles(instructions: Instructions, search: InstructionSearch): InstructionFiles {
  const { root, home } = search;
  const { userFiles } = instructions;
  const names = typeof userFiles === 'function' ? userFiles(thisMachine()) : userFiles;
  const userGroup = home === undefined ? [] : names.map((name) => resolve(home, name));
  const groups = foldersOf(instructions, search).flatMap((folder) =>
    instructions.inEachFolder.map((names) => names.map((name) => join(folder, name))),
  );
  const found: InstructionFiles = {
    files: [],
    problems: [],
    watch: [...userGroup, ...groups.flat().filter((path) => isInside(root, path))],
  };
  const seen = new Set<string>();

  function load(path: string, chain: string[], applies: (text: string) => boolean = () => true): void {
    const real = realPath(path);
    const names = (paths: string[]): string => paths.map((each) => displayPath(root, each)).join(' → ');
    if (chain.includes(real)) return void found.problems.push(`An import cycle was cut: ${names([...chain, real])}.`);
    if (seen.has(real)) return;
    seen.add(real);
    if (chain.length > DEEPEST_IMPORT)
      return void found.problems.push(`${names([path])} is not read: imports go ${DEEPEST_IMPORT} deep.`);
    if (seen.size === MOST_FILES + 1) found.problems.push(`Only the first ${MOST_FILES} instruction files are read.`);
    if (seen.size > MOST_FILES) return;
    found.watch.push(path);
    try {
      // Only the user's own files, outside the workspace, may lead to other files outside it.
      const isWorkspaces = [path, ...chain].some((each) => isInside(root, each));
      const text = isWorkspaces ? readWorkspaceDocument(root, path) : readText(path, LARGEST_DOCUMENT);
      if (!applies(text)) return;
      found.files.push({ path, text });
      if (instructions.imports) for (const imported of importedBy(path, text)) load(imported, [...chain, real]);
    } catch (error) {
      found.problems.push(describeError(error));
    }
  }

  for (const group of [userGroup, ...groups]) {
    const path = group.find((candidate) => existsSync(candidate));
    if (path) load(path, []);
  }
  const { ruleFolder } = instructions;
  try {
    if (ruleFolder)
      for (const path of filesIn(root, ruleFolder)) load(path, [], (text) => appliesTo(text, ruleFolder, search));
  } catch (error) {
    found.problems.push(describeError(error));
  }
  return found;
}

function foldersOf(
  { readsAboveRepository, readsSubfolders }: Instructions,
  { root, cwd, touched }: InstructionSearch,
): string[] {
  const wayTo = (folder: string): string[] => {
    const parent = dirname(folder);
    return parent !== folder && (readsAboveRepository || isInside(root, parent))
      ? [...wayTo(parent), folder]
      : [folder];
  };
  const worked = readsSubfolders
    ? new Set(touched.filter((path) => isInside(root, dirname(path))).map((path) => dirname(path)))
    : [];
  return [...new Set([cwd, ...worked].flatMap(wayTo))];
}

/** `@alice` and `@types/node` are no imports, so only a missing Markdown file is worth a word. */
function importedBy(file: string, text: string): string[] {
  return importsIn(text)
    .slice(0, 200)
    .map((path) =>
      resolve(
        dirname(file),
        path.replace(/^~(?=\/)/, () => homedir()),
      ),
    )
    .filter((path) => /\.md$/i.test(path) || (existsSync(path) && statSync(path).isFile()));
}

function filesIn(root: string, { path, suffix }: RuleFolder): string[] {
  const walk = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? walk(join(folder, entry.name)) : [join(folder, entry.name)],
    );
  const folder = join(root, path);
  if (!staysInside(root, folder) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return walk(folder)
    .filter((file) => file.endsWith(suffix))
    .sort();
}

/** Agents accept a bare `*.ts`, which YAML takes for an alias. */
function withGlobsQuoted(text: string): string {
  return text.replace(/^(\w+: +)(\*.*)/gm, (_, key: string, globs: string) => key + JSON.stringify(globs.trim()));
}

function appliesTo(
  text: string,
  { scopeKey, alwaysKey, appliesWithoutScope }: RuleFolder,
  { root, touched }: InstructionSearch,
): boolean {
  const { data } = readFrontMatter(withGlobsQuoted(text));
  if (alwaysKey && data[alwaysKey] === true) return true;
  const scope = [data[scopeKey]].flat().flatMap((value) => asString(value)?.slice(0, 500) ?? []);
  if (scope.length === 0) return appliesWithoutScope;
  const patterns = scope
    .flatMap((list) => list.match(/(?:\{[^{}]*\}|[^,\s])+/g) ?? [])
    .flatMap((pattern) => {
      const [, start, choices, end] = /^([^{]*)\{([^}]*)\}(.*)/.exec(pattern) ?? [];
      return choices === undefined ? [pattern] : choices.split(',').map((choice) => `${start}${choice.trim()}${end}`);
    });
  const paths = touched.flatMap((path) => pathWithin(root, path) ?? []);
  return patterns.some((pattern) => /^[*/]+$/.test(pattern) || paths.some((path) => matchesGlob(pattern, path)));
}

/** The `@path` references of an instruction file, outside code. */
export function importsIn(text: string): string[] {
  if (!text.includes('@')) return [];
  const fenced = fencedLines(text);
  const paths = text
    .split('\n')
    .filter((_line, index) => !fenced.has(index))
    .flatMap((line) => [...line.replace(/`[^`]*`/g, '').matchAll(/(?<!\S)@([\w.~/][^\s]{0,300})/g)])
    .map(([, path = '']) => path.replace(/#.*|[.,;:)]{1,3}$/, ''));
  return [...new Set(paths)];
}
