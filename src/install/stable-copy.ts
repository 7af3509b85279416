// The copy of Context Surf that agents run. Each build gets a folder of its own, and the launchers turn to it only
// once it is whole. So a running hook never meets half a copy, or files of two builds.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import { hasSqlite } from '../agents/files/sqlite';
import { SurfError } from '../base/errors';
import { makeFolder, readTextIfPresent, replaceFile } from '../base/files';
import { homePath, thisMachine } from '../base/home';
import { asObject, asString, parseJson } from '../base/json';
import { isLaterVersion } from '../base/text';
import { batchPath } from './batch-text';
import { launcherFiles, type Runtime } from './launcher-scripts';
import { quoted } from './launchers';
import { pluginHookFiles } from './plugin-hooks';

const FORMAT = 1;
const EDITOR_ONLY = /^(?:editor|webview)(?:[\\/]|$)/;
const BUILD_NAME = /^build-[\da-f]+$/;

const RECORD = v.object({
  format: v.number(),
  version: v.optional(v.string(), '0'),
  build: v.optional(v.string(), ''),
  runtimes: v.optional(
    v.array(v.object({ path: v.string(), electron: v.boolean(), hasSqlite: v.optional(v.boolean()) })),
    [],
  ),
});

interface CopiedFile {
  path: string;
  content: Buffer;
  mode: number;
}

export interface CopyState {
  /** Null when there is no copy. */
  version: string | null;
  /** The package that agents should run: `source`, unless a later version made the copy. */
  newest: string;
  /** The plugin's folder of that package. */
  plugin: string;
  /** The files that a refresh would write, in order. */
  stale: CopiedFile[];
}

export function copyFolder(): string {
  return homePath('app');
}

/** The plugin at a path that no update changes. */
export function pluginFolder(): string {
  return homePath('plugin');
}

/** How the copy in our home differs from the package in the folder `source`. */
export function copyState(source: string, chooseRuntimes = keptWhileUsable): CopyState {
  const version = asString(asObject(jsonIn(join(source, 'package.json'))).version);
  if (!version) throw new SurfError(`Cannot find the files of Context Surf in ${source}.`);
  const record = readRecord();
  if (record && (record.format > FORMAT || isLaterVersion(record.version, version))) {
    const newest = join(copyFolder(), record.build);
    if (existsSync(newest)) return { version: record.version, newest, plugin: pluginFolder(), stale: [] };
  }
  const stale = wantedFiles(source, version, chooseRuntimes(record?.runtimes ?? [])).filter(differs);
  return { version: record?.version ?? null, newest: source, plugin: join(source, 'plugin'), stale };
}

export function refreshCopy(source: string): void {
  const previous = readRecord()?.build;
  for (const { path, content, mode } of copyState(source, withRunning).stale) {
    makeFolder(dirname(path), 0o700);
    replaceFile(path, content, { mode });
  }
  const current = readRecord()?.build;
  if (current === previous) return;
  // The previous build stays for the hooks and servers that are running from it.
  const retired = readdirSync(copyFolder()).filter(
    (name) => BUILD_NAME.test(name) && name !== current && name !== previous,
  );
  for (const name of retired) rmSync(join(copyFolder(), name), { recursive: true, force: true });
}

function wantedFiles(source: string, version: string, runtimes: Runtime[]): CopiedFile[] {
  const { platform } = thisMachine();
  const files = [
    ...filesIn(source, 'dist'),
    { name: 'package.json', content: Buffer.from(JSON.stringify({ version })) },
  ];
  const digest = files.reduce((hash, { name, content }) => hash.update(name).update(content), createHash('sha256'));
  const build = `build-${digest.digest('hex').slice(0, 12)}`;
  const folder = join(copyFolder(), build);
  const record = JSON.stringify({ format: FORMAT, version, build, runtimes }, null, 2);
  return [
    ...files.map(({ name, content }) => copied(join(folder, name), content)),
    ...launcherFiles(folder, runtimes, platform).map(({ path, text }) => copied(path, text, 0o755)),
    ...stablePlugin(source, platform === 'win32'),
    copied(join(copyFolder(), 'current.json'), record),
  ];
}

function filesIn(source: string, folder: string): { name: string; content: Buffer }[] {
  const path = join(source, folder);
  return (existsSync(path) ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : [])
    .filter((name) => !EDITOR_ONLY.test(name) && statSync(join(path, name), { throwIfNoEntry: false })?.isFile())
    .sort()
    .map((name) => ({ name: join(folder, name), content: readFileSync(join(path, name)) }));
}

function copied(path: string, content: Buffer | string, mode = 0o644): CopiedFile {
  return { path, content: typeof content === 'string' ? Buffer.from(content) : content, mode };
}

/** Its scripts name our home, since not every agent passes `SURF_HOME` on. */
function stablePlugin(source: string, isWindows: boolean): CopiedFile[] {
  const hooks = isWindows ? pluginHookFiles('win32') : {};
  return filesIn(source, 'plugin').flatMap(({ name, content }) => {
    const path = homePath(name);
    if (basename(name) === 'start') {
      const script = content.toString().replace('$HOME/.context-surf', () => quoted(homePath()));
      return copied(path, script, 0o755);
    }
    if (basename(name) === 'start.cmd' && isWindows) return batchStart(path, content.toString());
    const forWindows = Object.entries(hooks).find(([file]) => join('plugin', file) === name)?.[1];
    return copied(path, forWindows ? JSON.stringify(forWindows, null, 2) : content);
  });
}

function batchStart(path: string, script: string): CopiedFile[] {
  const { lookups, text, files } = batchPath(homePath());
  const lines = [...lookups, `if not defined SURF_HOME set "SURF_HOME=${text}"`].join('\r\n');
  const named = script.replace(/^if not defined SURF_HOME .*/m, () => lines);
  return [...files.map((file) => copied(join(dirname(path), file), '')), copied(path, named)];
}

/** While a runtime that it names still exists, the copy is sound, unless the one that asks can read more. */
function keptWhileUsable(known: Runtime[]): Runtime[] {
  return known.some((runtime) => exists(runtime) && (runtime.hasSqlite || !hasSqlite())) ? known : withRunning(known);
}

/**
 * The latest plain Node, which starts faster, and the latest editor. An update soon deletes the earlier ones.
 * One that cannot open agents' stores gives way to one that can.
 */
function withRunning(known: Runtime[]): Runtime[] {
  const running = { path: process.execPath, electron: process.versions.electron !== undefined };
  const ableFirst = (runtimes: Runtime[]): Runtime[] =>
    runtimes.toSorted((one, other) => Number(!one.hasSqlite) - Number(!other.hasSqlite));
  const usable = ableFirst([{ ...running, hasSqlite: hasSqlite() }, ...known.filter(exists)]);
  return ableFirst([false, true].flatMap((electron) => usable.find((runtime) => runtime.electron === electron) ?? []));
}

function exists({ path }: Runtime): boolean {
  return existsSync(path);
}

function differs({ path, content, mode }: CopiedFile): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  const cannotRun = process.platform !== 'win32' && (mode & 0o100) > ((stats?.mode ?? 0) & 0o100);
  return stats?.size !== content.length || cannotRun || !readFileSync(path).equals(content);
}

function readRecord(): v.InferOutput<typeof RECORD> | undefined {
  const parsed = v.safeParse(RECORD, jsonIn(join(copyFolder(), 'current.json')));
  return parsed.success ? parsed.output : undefined;
}

function jsonIn(file: string): unknown {
  return parseJson(readTextIfPresent(file) ?? '');
}
