import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Agent } from '../agents/agent';
import type { Emit } from '../record/events';
import type { JsonObject } from '../text/json';
import { readHead } from './head';
import { agentHomes, listTranscripts } from './homes';
import { stampOf, withSource } from './source';

const MOST_ANCESTORS = 100;

/** A file that holds history which a fork did not copy. */
export interface Ancestor {
  file: string;
  includes(record: JsonObject): boolean;
}

export interface Lineage {
  /** Oldest first. */
  ancestors: Ancestor[];
  isComplete: boolean;
}

export async function lineageOf(file: string, agent: Agent, first: JsonObject | undefined): Promise<Lineage> {
  const ancestors: Ancestor[] = [];
  let parent = first && agent.reader.parentOf?.(first);
  while (parent) {
    const seen = [file, ...ancestors.map((ancestor) => ancestor.file)];
    const found = seen.length > MOST_ANCESTORS ? undefined : findParent(parent.fileId, agent, seen);
    const record = found === undefined ? undefined : await firstRecordOf(found);
    if (found === undefined || !record) return { ancestors, isComplete: false };
    const [own, heir] = [parent, ancestors[0]];
    ancestors.unshift({ file: found, includes: (line) => own.includes(line) && (heir?.includes(line) ?? true) });
    parent = agent.reader.parentOf?.(record);
  }
  return { ancestors, isComplete: true };
}

/** An heir takes over what happened, but not its ancestor's id, title or exit. */
export function inherited(emit: Emit): Emit {
  return (event) => {
    if (event.kind !== 'meta' && event.kind !== 'closed') emit(event);
  };
}

function findParent(fileId: string, agent: Agent, seen: string[]): string | undefined {
  const seenNames = seen.map((path) => basename(path));
  const afterId = (path: string): number => basename(path).length - basename(path).lastIndexOf(fileId);
  // A reverted thread's later files hold the id too, followed by their own.
  const best = (paths: string[]): string | undefined =>
    paths
      .filter((path) => basename(path).includes(fileId) && !seenNames.includes(basename(path)))
      .sort((first, second) => afterId(first) - afterId(second))[0];
  const homes = agentHomes().filter((home) => home.agent === agent);
  return fileId
    ? best([...seen.flatMap(filesBeside), ...homes.flatMap((home) => listTranscripts(home).files)])
    : undefined;
}

function filesBeside(file: string): string[] {
  try {
    return readdirSync(dirname(file)).map((name) => join(dirname(file), name));
  } catch {
    return [];
  }
}

async function firstRecordOf(file: string): Promise<JsonObject | undefined> {
  try {
    return (await withSource(file, stampOf(file).size, readHead)).records[0];
  } catch {
    return undefined;
  }
}
