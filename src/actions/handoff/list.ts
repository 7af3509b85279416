import { agentById } from '../../agents/list';
import { clip } from '../../text/clip';
import { describeError } from '../../text/errors';
import { parseTime } from '../../text/time';
import { type HandoffFile, listHandoffs } from '../../workspace/handoff-folder';
import { loadHandoff } from './load';

export interface HandoffSummary extends HandoffFile {
  /** Null when the file cannot be read. */
  id: string | null;
  task: string;
  agent: string | null;
  agentName: string | null;
  sessionId: string | null;
  createdAt: number;
  writtenHere: boolean;
  valid: boolean;
  /** The errors, or why the file cannot be read. */
  problems: string[];
}

/** The pending handoffs, or with `all` the consumed ones too, the newest first. One bad file hides no other. */
export function describeHandoffs(root: string, { all = false } = {}): HandoffSummary[] {
  return listHandoffs(root)
    .filter(({ consumed }) => all || !consumed)
    .map(describeHandoff);
}

function describeHandoff(file: HandoffFile): HandoffSummary {
  try {
    const { id, goal, source, created, writtenHere, validation } = loadHandoff(file.path);
    return {
      ...file,
      id,
      task: goal === '' || goal.startsWith('[TODO') ? file.name : clip(goal, 160),
      agent: source?.agent ?? null,
      agentName: agentById(source?.agent ?? '')?.name ?? null,
      sessionId: source?.sessionId ?? null,
      createdAt: parseTime(created) ?? file.modifiedAt,
      writtenHere,
      valid: validation.valid,
      problems: validation.errors.map(({ line, message }) => `line ${line}: ${message}`),
    };
  } catch (error) {
    const unknown = { id: null, agent: null, agentName: null, sessionId: null };
    return {
      ...file,
      ...unknown,
      task: file.name,
      createdAt: file.modifiedAt,
      writtenHere: false,
      valid: false,
      problems: [describeError(error)],
    };
  }
}
