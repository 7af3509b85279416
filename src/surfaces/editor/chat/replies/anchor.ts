import { changedFilesOf, type Anchor, type AnchorDocument } from '../../../../anchor/anchor';
import { actionHeadline, checkAgainstAnchor } from '../../../../anchor/check';
import { listRules } from '../../../../anchor/edit-rules';
import { finishSession, finishText } from '../../../../anchor/finish';
import { lostHeadline, whatWasLost } from '../../../../anchor/lost';
import { planProgress } from '../../../../anchor/messages';
import { readAnchor } from '../../../../anchor/read-anchor';
import { clip } from '../../../../base/text';
import type { SessionView } from '../../../../health/session-view';
import { followup, type Asking } from '../asking';
import { button, heading, list, message, text, type Item, type Reply } from '../reply';

const LONGEST_LINE = 400;

export function anchor(view: SessionView, { words }: Asking): Reply {
  if (words !== '') return actionCheck(view, words);
  const read = readAnchor(view);
  const lost = whatWasLost(view);
  return {
    parts: [
      heading(`Anchor: ${read.strength}`),
      ...list(undefined, overview(read)),
      ...list(
        'Open work',
        read.openItems.map((item) => clip(item.text, LONGEST_LINE)),
      ),
      ...list(
        'Notes',
        read.notes.map((note) => ({ label: note.kind, text: note.text })),
      ),
      ...list('Changed since the agent read them', changedFilesOf(read)),
      ...list('Missing', read.missing),
      ...list('Problems', read.problems),
      ...(lost.summary === 'none' ? [] : [text(lostHeadline(lost)), ...message(lost.message, 'Copy the Message')]),
      button('Set Intent', 'setIntent', view.key),
      button('Choose Plan', 'choosePlan', view.key),
    ],
    followups: [followup(view, 'Show the rules', 'rules'), followup(view, 'Is the work finished?', 'finish')],
  };
}

function overview({ task, scopeChange, intent, plan, handoff, instructions }: Anchor): Item[] {
  const document = (label: string, { path, name }: AnchorDocument, about = ''): Item =>
    path === null ? { label, text: [name, about].filter(Boolean).join(', ') } : { label, file: { path }, text: about };
  return [
    { label: 'Task', text: clip(task?.text ?? 'none recorded', LONGEST_LINE) },
    ...(scopeChange ? [{ label: `Scope, turn ${scopeChange.turn}`, text: clip(scopeChange.text, LONGEST_LINE) }] : []),
    ...(intent ? [document('Intent', intent, clip(intent.fields.outcome ?? '', LONGEST_LINE))] : []),
    ...(plan ? [document('Plan', plan, planProgress(plan))] : []),
    ...(handoff ? [document('Resumed from', handoff)] : []),
    ...instructions.map((file) => document('Instructions', file)),
  ];
}

function actionCheck(view: SessionView, action: string): Reply {
  const check = checkAgainstAnchor(view, action);
  const lines = check.lines.map(({ source, path, line, text: words }) => ({
    ...(path === null ? { label: source } : { file: { path, line } }),
    text: clip(words, LONGEST_LINE),
  }));
  return {
    parts: [
      heading('Anchor check'),
      text(actionHeadline(check)),
      ...list(undefined, lines),
      ...list('Rules in force', check.rules),
      ...list('Problems', check.problems),
      ...(check.tracesBack ? [] : [button('Report Drift', 'reportDrift', view.key)]),
    ],
    followups: check.tracesBack ? [] : [followup(view, 'Recover', 'recover')],
  };
}

export function rules(view: SessionView): Reply {
  const { pinned, suggested, recital } = listRules(view);
  const describe = (rule: { text: string; liftedInTurn?: number; tentative?: true }): string =>
    rule.liftedInTurn === undefined
      ? `${rule.text}${rule.tentative ? ' (not in force unless pinned)' : ''}`
      : `${rule.text} (lifted in turn ${rule.liftedInTurn})`;
  return {
    parts: [
      heading(pinned.length + suggested.length > 0 ? 'Standing rules' : 'No standing rules'),
      ...list('Pinned', pinned.map(describe)),
      ...list('Suggested from your prompts', suggested.map(describe)),
      ...message(recital, 'Copy the Recital'),
      button('Add a Rule', 'addRule', view.key),
    ],
    followups: [followup(view, 'Show the anchor', 'anchor')],
  };
}

export async function finish(view: SessionView): Promise<Reply> {
  const report = await finishSession(view, true);
  if (report.ready) return { parts: [heading(finishText(report))], followups: [] };
  return {
    parts: [
      heading('The work is not finished'),
      ...list('Open plan items', report.openItems),
      ...list(
        'Stale checks',
        report.staleChecks.map(({ command, turn, why }) => ({ label: command, text: `in turn ${turn} it ${why}` })),
      ),
      ...list('Also', [...report.obstacles, ...report.caveats]),
    ],
    followups: [followup(view, 'Hand the rest on', 'handoff')],
  };
}
