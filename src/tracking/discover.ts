import { basename, dirname } from 'node:path';
import { redact } from '../secrets/redact';
import { counted } from '../text/clip';
import { DAY } from '../text/time';
import type { Catalogue, Transcript } from './catalogue';
import { type Placement, placementIn } from './placement';
import { stampIfReadable } from './source';

export interface Found extends Transcript {
  /** The checkout that the session works in. */
  root: string;
}

export interface Discovery {
  /** The last written first. */
  found: Found[];
  problems: string[];
  place: Placement;
}

/** Those of the machine's transcripts that belong to the workspace with these folders. */
export function discover(roots: string[], { transcripts, problems }: Catalogue): Discovery {
  const place = placementIn(roots);
  const rootsByName = new Map(roots.map((root) => [lettersOf(root), place([root])]));
  const found: Found[] = [];
  const lost: Transcript[] = [];
  for (const transcript of transcripts) {
    const { file, folders, fault, modifiedAt } = transcript;
    if (!folders) continue;
    // A transcript that has moved, or is too damaged to name its folder, may lie in one named after the workspace.
    const root =
      (folders.length > 0 ? place(folders) : undefined) ?? rootsByName.get(lettersOf(basename(dirname(file))));
    if (root !== undefined) found.push({ ...transcript, root });
    else if (fault !== undefined && folders.length === 0 && Date.now() - modifiedAt < DAY) lost.push(transcript);
  }
  return { found: found.sort(lastWrittenFirst), problems: [...problems, ...describeLost(lost)], place };
}

/** The same transcripts in their present order, after a new look at the first `count`. */
export function withCurrentTimes({ found, ...rest }: Discovery, count: number): Discovery {
  const current = found.map((transcript, index) => {
    const stamp = index < count ? stampIfReadable(transcript.file) : undefined;
    return stamp ? { ...transcript, modifiedAt: stamp.modifiedAt } : transcript;
  });
  return { found: current.sort(lastWrittenFirst), ...rest };
}

function lastWrittenFirst(first: Transcript, second: Transcript): number {
  return second.modifiedAt - first.modifiedAt || (first.file < second.file ? 1 : -1);
}

function lettersOf(path: string): string {
  return path.toLowerCase().replace(/[^a-z0-9]/g, '-');
}

/** These may be another workspace's, so only recent ones are worth a word. */
function describeLost([first, ...rest]: Transcript[]): string[] {
  if (!first) return [];
  const more = rest.length > 0 ? ` ${counted(rest.length, 'other recent transcript')} cannot be read either.` : '';
  return [redact(`Cannot read ${first.file}: ${first.fault}.${more}`)];
}
