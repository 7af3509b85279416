import { handoffNamed } from '../../../../actions/tools/handoff-file';
import { folderOf } from '../../../../anchor/edit-anchor';
import { describeError } from '../../../../base/errors';
import { baseName } from '../../../../base/paths';
import { counted } from '../../../../base/text';
import { describeAge } from '../../../../base/time';
import { describeHandoffs, validateHandoffFile, type HandoffSummary } from '../../../../handoff/load';
import { redactionNotes, writeHandoff } from '../../../../handoff/write';
import type { SessionView } from '../../../../health/session-view';
import type { Asking } from '../asking';
import { button, heading, list, text, type Part, type Reply } from '../reply';

const MOST_HANDOFFS = 5;

export async function handoff(view: SessionView, { words }: Asking): Promise<Reply> {
  const { path, redactions, warnings } = await writeHandoff({ view, root: folderOf(view), note: words || undefined });
  return {
    parts: [
      heading('Handoff written'),
      ...list(undefined, [{ file: { path }, text: '' }]),
      ...list('Notes', [...redactionNotes(redactions), ...warnings]),
      text('Nothing was started. Edit it if you like, and then resume it in any agent.'),
      button('Resume Handoff', 'resumeHandoff', path),
    ],
    followups: [{ label: 'Validate it', command: 'validate', prompt: baseName(path) }],
  };
}

export function resume({ place, words }: Asking): Reply {
  const named = words === '' ? undefined : handoffNamed(place.roots, words);
  const pending = pendingIn(place.roots).filter(({ path }) => named === undefined || path === named);
  if (named !== undefined && pending.length === 0) {
    const parts = [...list(undefined, [{ file: { path: named }, text: 'is not a pending handoff' }])];
    return { parts: [...parts, button('Resume It Anyway', 'resumeHandoff', named)], followups: [] };
  }
  if (pending.length === 0) return nonePending([button('Resume from Session Log', 'resumeFromLog')]);
  return { parts: [heading(counted(pending.length, 'pending handoff')), ...each(pending, offer)], followups: [] };
}

function offer({ path, task, agentName, createdAt, valid, problems }: HandoffSummary): Part[] {
  const facts = [agentName, describeAge(createdAt, Date.now()), !valid && `not valid: ${problems[0]}`];
  return [
    ...list(task, [{ file: { path }, text: facts.filter(Boolean).join(' · ') }]),
    valid ? button('Resume Handoff', 'resumeHandoff', path) : button('Show the Faults', 'validateHandoff', path),
  ];
}

export function validate({ place, words }: Asking): Reply {
  const paths = words === '' ? pendingIn(place.roots).map(({ path }) => path) : [handoffNamed(place.roots, words)];
  return paths.length === 0 ? nonePending([]) : { parts: each(paths, verdict), followups: [] };
}

function verdict(path: string): Part[] {
  try {
    const { valid, errors, warnings } = validateHandoffFile(path);
    const counts = `${counted(errors.length, 'error')}, ${counted(warnings.length, 'warning')}`;
    const faults = [...errors, ...warnings].map(({ line, severity, message }) => ({
      label: severity,
      file: { path, line },
      text: message,
    }));
    return [
      heading(valid ? 'Valid' : 'Not valid'),
      ...list(undefined, [{ file: { path }, text: counts }, ...faults]),
      valid ? button('Resume Handoff', 'resumeHandoff', path) : button('Show the Faults', 'validateHandoff', path),
    ];
  } catch (error) {
    return [heading('Not valid'), ...list(undefined, [{ file: { path }, text: describeError(error) }])];
  }
}

function pendingIn(roots: string[]): HandoffSummary[] {
  return roots.flatMap((root) => describeHandoffs(root)).sort((first, second) => second.createdAt - first.createdAt);
}

function each<Handoff>(handoffs: Handoff[], describe: (handoff: Handoff) => Part[]): Part[] {
  const rest = handoffs.length - MOST_HANDOFFS;
  return [
    ...handoffs.slice(0, MOST_HANDOFFS).flatMap(describe),
    ...(rest > 0 ? [text(`The Pending Handoffs view has ${rest} more.`)] : []),
  ];
}

function nonePending(offers: Part[]): Reply {
  return {
    parts: [text('No handoff is pending in this workspace.'), ...offers],
    followups: [{ label: 'Write a handoff', command: 'handoff', prompt: '' }],
  };
}
