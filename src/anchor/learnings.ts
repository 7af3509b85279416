import { join } from 'node:path';
import * as v from 'valibot';
import { SurfError } from '../base/errors';
import { readTextIfPresent } from '../base/files';
import { appendEntry, entriesOf, entryKind, sessionJournal } from '../base/journal';
import { oneLine } from '../base/text';
import { isoSeconds } from '../base/time';
import { editUsersFile } from '../base/users-file';
import { faultInLink } from '../base/workspace';
import type { SessionView } from '../health/session-view';
import type { Signal } from '../health/signal-kinds';
import { currentSignals, signalById } from './drift';
import { folderOf } from './edit-anchor';
import { journalOf } from './notes';

/** The entry to append to `.learnings/LEARNINGS.md` for signals of one kind. Its count carries on from earlier entries. */
export function learningEntry(
  existing: string,
  signals: [Signal, ...Signal[]],
  now: number,
): { id: string; text: string } {
  const [{ kind, label }] = signals;
  const day = isoSeconds(now).slice(0, 10).replaceAll('-', '');
  const highest = (numbers: string[]): number => numbers.reduce((most, number) => Math.max(most, Number(number)), 0);
  const taken = [...existing.matchAll(/\[LRN-(\d{8})-(\d{1,6})\]/gi)].flatMap(([, date, number = '']) =>
    date === day ? [number] : [],
  );
  const id = `LRN-${day}-${String(highest(taken) + 1).padStart(3, '0')}`;
  const earlier = existing
    .replaceAll('*', '')
    .split(/^#{1,3} ?\[LRN-/im)
    .filter((entry) => /Pattern-Key: *(\S+)/i.exec(entry)?.[1]?.toLowerCase() === `drift.${kind}`)
    .map((entry) => /Recurrence-Count: *(\d{1,6})/i.exec(entry)?.[1] ?? '1');
  const priority = signals.some(({ strength }) => strength === 'strong') ? 'high' : 'medium';
  const text = [
    `## [${id}] insight`,
    `**Logged**: ${isoSeconds(now)}\n**Priority**: ${priority}\n**Status**: pending\n**Area**: config`,
    `### Summary\nDrift in an agent session: ${label}`,
    `### Details\n${signals.map(({ turn, evidence }) => `- Turn ${turn}: ${oneLine(evidence) || label}`).join('\n')}`,
    '### Suggested Action\nWrite what the agent lost sight of into the plan or an instruction file, and hand off sooner in work of this kind.',
    `### Metadata\n- Source: context-surf\n- Pattern-Key: drift.${kind}\n- Recurrence-Count: ${highest(earlier) + signals.length}`,
    '---\n',
  ].join('\n\n');
  return { id, text };
}

const LOGGED = entryKind('learning', v.object({ ids: v.array(v.string()) }));

/** Appends a signal, and the session's others of its kind, to `.learnings/LEARNINGS.md`. None is counted twice. */
export function logLearning(view: SessionView, signalId: string, now = Date.now()): { id: string; file: string } {
  const { kind } = signalById(view, signalId);
  const logged = new Set(entriesOf(journalOf(view), LOGGED).flatMap(({ ids }) => ids));
  const [first, ...rest] = currentSignals(view).filter(
    (signal) => signal.kind === kind && signal.status !== 'dismissed' && !logged.has(signal.id),
  );
  if (!first) throw new SurfError(`Every "${kind}" signal of this session is already logged, or was dismissed.`);
  const file = join(folderOf(view), '.learnings', 'LEARNINGS.md');
  const fault = faultInLink(folderOf(view), file, (target) => /(?:^|\/)\.?learnings\/LEARNINGS\.md$/.test(target));
  if (fault) throw new SurfError(`Cannot write to ${file}: ${fault}.`);
  const existing = readTextIfPresent(file);
  const { id, text } = learningEntry(existing ?? '', [first, ...rest], now);
  const lead = existing ? `${existing.endsWith('\n') ? '' : '\n'}\n` : '# Learnings\n\n';
  editUsersFile(file, (before, lineEnd) => before + (lead + text).replaceAll('\n', lineEnd));
  appendEntry(sessionJournal(view.key), LOGGED, { ids: [first, ...rest].map((signal) => signal.id) });
  return { id, file };
}
