import { redactedStart } from '../secrets/redact';
import { oneLine } from '../text/clip';
import { plainText } from '../text/plain';
import { LENGTH } from './bounds';
import type { ToolAction } from '../record/events';
import { failureLine, judge } from '../record/verdict';
import type { Action, Session } from './session';

// Most calls and replies of a long transcript leave the bounded lists before anyone looks. So they enter
// as they are, and only the survivors are redacted, when the session is asked for.

/** Redacted and cut. Escapes go first, since one inside a secret would hide it. */
export function cleanText(text: string, limit: number): string {
  const start = text.slice(0, limit * 2 + 20_000).replaceAll('\r\n', '\n');
  return redactedStart(plainText(start), limit);
}

export function cleanLine(text: string, limit = LENGTH.line): string {
  return oneLine(cleanText(text, limit));
}

function cleanAction<Kind extends ToolAction>(action: Kind): Kind {
  switch (action.type) {
    case 'command':
      return {
        ...action,
        command: cleanText(action.command, LENGTH.command),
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

function sealAction({ reason: output = '', ...done }: Action): Action {
  const sealed: Action = { ...done, action: cleanAction(done.action) };
  if (done.outcome !== 'ok' && output) sealed.reason = cleanLine(failureLine(cleanText(output, 20_000)));
  if (done.action.type === 'command') {
    const judgement = judge(done.action.command, { ...done, output });
    sealed.judgement = { ...judgement, quote: cleanLine(judgement.quote) };
  }
  if (done.pushedTo) sealed.pushedTo = done.pushedTo.slice(0, 20).map((branch) => cleanLine(branch));
  return sealed;
}

export const cleanPath = (path: string): string => cleanText(path, LENGTH.path);

/** The items of a session that has just been sealed. Any other still holds a transcript's own text. */
export function sealedItems({ replies, running, actions, largestResults, compactions }: Session): Set<object> {
  return new Set([...replies, ...running, ...actions, ...largestResults, ...compactions]);
}

export function seal(session: Session, sealed: Set<object>): void {
  const each = <Item extends object>(list: Item[], clean: (item: Item) => Item): Item[] =>
    list.map((item) => (sealed.has(item) ? item : clean(item)));
  session.replies = each(session.replies, (reply) => ({ ...reply, text: cleanText(reply.text, LENGTH.reply) }));
  session.running = each(session.running, (call) => ({
    ...call,
    name: cleanLine(call.name),
    action: cleanAction(call.action),
  }));
  session.actions = each(session.actions, sealAction);
  session.largestResults = each(session.largestResults, (result) => ({
    ...result,
    tool: cleanLine(result.tool),
    target: cleanLine(result.target),
  }));
  session.compactions = each(session.compactions, (compaction) => ({
    ...compaction,
    summary: compaction.summary === null ? null : cleanText(compaction.summary, LENGTH.summary),
  }));
}
