import { counted } from '../../text/clip';

export function describeRedactions(count: number): string {
  return count === 0 ? 'No secrets were found.' : `Removed ${counted(count, 'secret')}.`;
}

/** For a list of notes, which says nothing where nothing was removed. */
export function redactionNotes(count: number): string[] {
  return count === 0 ? [] : [describeRedactions(count)];
}
