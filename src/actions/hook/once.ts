import { claimOnce } from '../../storage/journal';
import { sessionJournal } from '../session-journal';
import type { Firing } from './firing';

/** True for one hook call of the session, however many fire at once. */
export function isFirstToSay({ key }: Firing, ...name: (string | number | null | undefined)[]): boolean {
  return claimOnce(sessionJournal(key), ['hook', ...name].join(':'));
}
