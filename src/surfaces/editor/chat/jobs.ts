import { runTool, type ToolAnswer } from '../../../actions/tools/run-tool';
import type { Caller } from '../../../agents/agent';
import { aboutSession, type Asking } from './asking';
import { sessionsAt, type Place } from './place';
import { anchor, finish, rules } from './replies/anchor';
import { handoff, resume, validate } from './replies/handoffs';
import { canary, status } from './replies/health';
import { mode } from './replies/mode';
import { question } from './replies/question';
import { recover } from './replies/recovery';
import type { Reply } from './reply';
import type { SlashCommand } from './slash-commands';

const REPLIES: Record<SlashCommand, (asking: Asking) => Reply | Promise<Reply>> = {
  status: (asking) => aboutSession(asking, 'status', status),
  handoff: (asking) => aboutSession(asking, 'handoff', handoff),
  resume,
  validate,
  canary,
  anchor: (asking) => aboutSession(asking, 'anchor', anchor),
  rules: (asking) => aboutSession(asking, 'rules', rules),
  recover: (asking) => aboutSession(asking, 'recover', recover),
  finish: (asking) => aboutSession(asking, 'finish', finish),
  mode,
};

export const CHAT_JOBS = {
  'chat.reply': async (command: SlashCommand, asking: Asking): Promise<Reply> => REPLIES[command](asking),
  'chat.question': question,
  'chat.runTool': (name: string, input: unknown, place: Place, caller: Caller): Promise<ToolAnswer> =>
    runTool(name, input, { roots: place.roots, caller, sessions: (idPrefix) => sessionsAt(place, idPrefix) }),
};
