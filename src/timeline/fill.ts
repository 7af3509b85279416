// Measures what came into a session's context, by kind.
import type { Emit, EventOf } from '../agents/events';
import { asEdit, isSetupStep } from '../commands/classify';
import { stepsOf, type Step } from '../commands/steps';
import { cleanLine } from '../record/clean';
import { targetOf } from '../record/history';
import { MOST_RESULTS, sumByKind, type Fill, type Kind } from './insights';

type Call = EventOf<'tool-start'>;

interface Piece {
  turn: number;
  kind: Kind;
  characters: number;
  call?: Call;
}

const PRINTS_FILES = /^(?:cat|bat|nl|head|tail|sed|Get-Content)$/i;
const SEARCHES = /^(?:[ef]?grep|rg|ag|ack|find|fd|ls|tree|Select-String|Get-ChildItem)$/i;

/** For the tools whose action says no more than `other`. The first that fits the name decides. */
const BY_NAME: [RegExp, Kind][] = [
  // Clients put the server's name before an MCP tool's, each in its own way.
  [/^mcp|^_|-/, 'mcp'],
  [/web|fetch/i, 'web'],
  [/bash|shell|terminal|stdin/i, 'commands'],
  [/grep|glob|search|find|list_?dir|^ls$/i, 'searches'],
];

/** Takes all of a session's events, in order. Turns that the user took back do not count. */
export function startFill(): { apply: Emit; result(): Fill } {
  const calls = new Map<string, Call>();
  let pieces: Piece[] = [];
  let turn = 0;
  let isAside = false;

  const apply: Emit = (event) => {
    if (event.kind === 'prompt') [turn, isAside] = [turn + 1, event.aside === true];
    if (event.kind === 'rewind') {
      turn = Math.min(turn, Math.max(0, event.keepTurns));
      pieces = pieces.filter((piece) => piece.turn <= turn);
    } else if (event.kind === 'tool-start') {
      calls.set(event.id, event);
      // A script's one result is what its steps printed, and their ids begin with its own.
      const script = /^(.+)#1$/.exec(event.id)?.[1];
      if (script && calls.get(script)?.uncounted) calls.set(script, event);
    } else if (event.kind === 'tool-end') {
      const call = calls.get(event.id);
      if (call && event.size) pieces.push({ turn, kind: kindOf(call), characters: event.size, call });
      if (event.outcome !== 'background') calls.delete(event.id);
    } else if (event.kind === 'summary') {
      pieces.push({ turn, kind: 'summaries', characters: event.text.length });
    } else if (!isAside && (event.kind === 'prompt' || event.kind === 'user-words' || event.kind === 'reply')) {
      pieces.push({ turn, kind: 'dialogue', characters: event.text.length });
    }
  };

  const result = (): Fill => ({
    kinds: sumByKind(pieces),
    largestResults: pieces
      .flatMap(({ call, ...piece }) => (call ? { ...piece, call } : []))
      .sort((first, second) => second.characters - first.characters)
      .slice(0, MOST_RESULTS)
      .map(({ call, ...piece }) => ({
        ...piece,
        tool: cleanLine(call.name),
        target: cleanLine(targetOf(call.action)),
      })),
  });
  return { apply, result };
}

function kindOf({ name, action, uncounted }: Call): Kind {
  if (action.type === 'read') return 'reads';
  if (action.type === 'subagent') return 'subagents';
  if (action.type === 'command') return kindOfCommand(action.command);
  if (asEdit(name, action).type === 'edit') return 'edits';
  // An uncounted call only fetches more of a command's output.
  return uncounted ? 'commands' : (BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? 'other');
}

/** Some agents read and search only through the shell. */
function kindOfCommand(command: string): Kind {
  const kindOfStep = ({ program, text }: Step): Kind => {
    if (PRINTS_FILES.test(program)) return 'reads';
    return SEARCHES.test(program) || /^git (?:grep|ls-files)\b/.test(text) ? 'searches' : 'commands';
  };
  const kinds = stepsOf(command)
    .filter((step) => !step.isFilter && !isSetupStep(step))
    .map(kindOfStep);
  return kinds.includes('commands') ? 'commands' : (kinds[0] ?? 'commands');
}
