import { AGENTS } from '../../agents/list';
import type { Filter } from '../../output/condense';
import { loadSettings } from '../../storage/settings';
import { sessionKey } from '../../tracking/tracked';
import { workspaceRoot } from '../../workspace/root';
import { sessionJournal, workspaceJournal } from '../session-journal';
import type { OutputJob } from './condense-output';

/** The job for a command in the current folder. It counts for the session whose shell this is, where just one says so. */
export function jobHere(command: string, filter?: Filter): OutputJob {
  const root = workspaceRoot(process.cwd());
  const [key, another] = callingKeys();
  return {
    command,
    root,
    filter: filter ?? loadSettings(root).settings['output.filter'],
    journal: key && !another ? sessionJournal(key) : workspaceJournal(root),
  };
}

/** The keys of the sessions that the environment names. An agent that another one started sees both. */
export function callingKeys(): string[] {
  return AGENTS.flatMap(({ id, locator: { sessionVariable } }) => {
    const sessionId = sessionVariable && process.env[sessionVariable];
    return sessionId ? [sessionKey(id, sessionId)] : [];
  });
}
