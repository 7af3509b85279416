// Makes a transcript's text fit to keep. Most of a long transcript leaves the summary's bounded lists before anyone
// looks, so items enter them as they are, and only the survivors are redacted, when the summary is asked for.
import type { ToolAction } from '../agents/events';
import { clip, memoized, oneLine, plainText } from '../base/text';
import { redact, redactedStart } from '../secrets/redact';
import type { Canary } from './canary';
import { KEEP, type FileTouch, type Session } from './session';

/** How many characters each kind of text keeps. */
export const LENGTH = {
  prompt: 20_000,
  earlierPrompt: 1500,
  todo: 400,
  compactionSummary: 40_000,
  intentBlock: 4000,
  command: 1000,
  commandInHistory: 50_000,
  path: 1000,
  line: 200,
};

/** The whole text, redacted. Escapes go first, since one inside a secret would hide it. */
export function cleaned(text: string): string {
  return redact(plainText(text.replace(/\r\n?/g, '\n')));
}

/** Redacted and cut. */
export function cleanText(text: string, limit: number): string {
  const start = text.slice(0, limit * 2 + 20_000).replaceAll('\r\n', '\n');
  return redactedStart(plainText(start), limit);
}

export function cleanLine(text: string, limit = LENGTH.line): string {
  return oneLine(cleanText(text, limit));
}

export const cleanPath = memoized(2000, (path) => cleanText(path, LENGTH.path));

export function cleanAction<Kind extends ToolAction>(action: Kind, longestCommand = LENGTH.command): Kind {
  switch (action.type) {
    case 'command':
      return {
        ...action,
        command: cleanText(action.command, longestCommand),
        ...(action.folder && { folder: cleanPath(action.folder) }),
      };
    case 'edit':
      return { ...action, paths: action.paths.slice(0, 100).map(cleanPath) };
    case 'read':
      return { ...action, path: cleanPath(action.path) };
    case 'subagent':
      return { ...action, task: cleanLine(action.task) };
    default:
      return action.target === undefined ? action : { ...action, target: cleanLine(action.target) };
  }
}

/** The items of a summary that has just been cleaned. Any other still holds a transcript's own text. */
export function itemsOf({ prompts, running, actions, filesEdited, workedIn }: Session): Set<unknown> {
  return new Set([...prompts, ...running, ...actions, ...filesEdited, ...workedIn]);
}

export function cleanSummary(session: Session, alreadyClean: Set<unknown>): void {
  const each = <Item>(list: Item[], clean: (item: Item, index: number) => Item): Item[] =>
    list.map((item, index) => (alreadyClean.has(item) ? item : clean(item, index)));
  const lengthAt = (index: number): number =>
    index < KEEP.firstPrompts || index === session.prompts.length - 1 ? LENGTH.prompt : LENGTH.earlierPrompt;
  const prompts = each(session.prompts, (said, index) => ({ ...said, text: cleanText(said.text, lengthAt(index)) }));
  session.prompts = prompts.map((said, index) => ({ ...said, text: clip(said.text, lengthAt(index)) }));
  session.running = each(session.running, (call) => ({
    ...call,
    name: cleanLine(call.name),
    action: cleanAction(call.action),
  }));
  session.actions = each(session.actions, (done) => ({ ...done, action: cleanAction(done.action) }));
  session.filesEdited = withoutTwins(each(session.filesEdited, (file) => ({ ...file, path: cleanPath(file.path) })));
  session.workedIn = [...new Set(each(session.workedIn, cleanPath).reverse())].reverse();
}

/** A path with a secret in it only meets its earlier, redacted self once it is redacted too. */
function withoutTwins(files: FileTouch[]): FileTouch[] {
  const byPath = new Map<string, FileTouch>();
  for (const file of files) {
    const earlier = byPath.get(file.path);
    byPath.delete(file.path);
    byPath.set(file.path, earlier ? { ...file, firstTurn: Math.min(earlier.firstTurn, file.firstTurn) } : file);
  }
  return [...byPath.values()];
}

/** The canary with the names that are new in it redacted. */
export function cleanCanary(canary: Canary, before: Canary): Canary {
  const { name, awaitedName } = canary;
  if (name === before.name && awaitedName === before.awaitedName) return canary;
  return { ...canary, name: name && cleanLine(name), awaitedName: awaitedName && cleanLine(awaitedName) };
}
