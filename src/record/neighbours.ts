import type { Agent } from '../agents/agent';
import { readTextIfPresent } from '../base/files';
import { redact } from '../secrets/redact';
import { cleanLine } from './fold-state';

/** The session's folders as the files around its transcript name them. */
export function neighbourFolders(agent: Agent, file: string): string[] {
  return agent.locator.foldersOf?.(file, readNeighbour).map((folder) => redact(folder)) ?? [];
}

export function neighbourTitle(agent: Agent, file: string, id: string): string | undefined {
  const title = agent.locator.titleOf?.(file, id, readNeighbour);
  return title ? cleanLine(title) : undefined;
}

/** Undefined when the file cannot be read. */
function readNeighbour(path: string): string | undefined {
  try {
    return readTextIfPresent(path);
  } catch {
    return undefined;
  }
}
