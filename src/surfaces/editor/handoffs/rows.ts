import * as vscode from 'vscode';
import { counted } from '../../../base/text';
import { describeAge } from '../../../base/time';
import type { StrandedWork } from '../../../handoff/after-crash';
import { asMarkdown } from '../frame/escape';
import type { Frame } from '../frame/frame';
import type { ListedHandoff } from '../frame/handoffs';
import { readingsAsMarkdown, type Reading } from '../frame/session-tooltip';
import { problemRow, type Row } from '../frame/tree';

const PROBLEMS_SHOWN = 5;

export function handoffRows(frame: Frame, stranded: StrandedWork[]): Row[] {
  const { all, pending, problems } = frame.handoffs;
  const consumed = all.filter((handoff) => handoff.consumed).map((handoff) => handoffRow(handoff, frame));
  return [
    ...stranded.map(strandedRow),
    ...pending.map((handoff) => handoffRow(handoff, frame)),
    ...problems.map(problemRow),
    ...(consumed.length > 0 ? [{ id: 'consumed', label: 'Consumed', icon: 'archive', children: consumed }] : []),
  ];
}

function handoffRow(handoff: ListedHandoff, { slots }: Frame): Row {
  const { path, task, valid, problems, consumed, writtenHere } = handoff;
  const age = describeAge(handoff.createdAt, Date.now());
  const agent = handoff.agentName ?? (writtenHere ? 'no session' : 'another tool');
  const validity = valid ? 'valid' : counted(problems.length, 'fault');
  const readings: Reading[] = [
    ['Written', `${age}${writtenHere ? '' : ', not by Context Surf on this machine'}`],
    ['Agent', [agent, handoff.sessionId].filter(Boolean).join(' · ')],
    ['File', path],
    ...problems.slice(0, PROBLEMS_SHOWN).map((problem): Reading => ['Fault', problem]),
  ];
  return {
    id: path,
    file: path,
    label: task,
    description: [...slots.handoffState.itemsFor(handoff), age, agent, validity].join(' · '),
    tooltip: `**${asMarkdown(task)}**\n\n${readingsAsMarkdown(readings)}`,
    icon: consumed ? 'check' : valid ? 'mail' : 'warning',
    tone: valid || consumed ? undefined : 'warning',
    contextValue: `handoff ${consumed ? 'consumed' : 'pending'} ${writtenHere ? 'ours' : 'foreign'}`,
    command: { title: 'Open', command: 'vscode.open', arguments: [vscode.Uri.file(path)] },
    children: slots.handoffRows.itemsFor(handoff).map((row) => ({ file: path, ...row })),
    expanded: !consumed,
  };
}

function strandedRow({ key, title, reason, at, transcript, checkpoint }: StrandedWork): Row {
  const offer = (source: string, command: string, argument: string): Row => ({
    id: source,
    label: `Write a handoff from ${source}`,
    icon: 'export',
    command: { title: 'Write Handoff', command, arguments: [argument] },
  });
  return {
    id: `stranded ${key}`,
    sessionKey: key,
    label: title,
    description: `${reason} · ${describeAge(at, Date.now())}`,
    tooltip: asMarkdown(`This session ended without a handoff: ${reason}.`),
    icon: 'debug-disconnect',
    tone: 'warning',
    contextValue: 'stranded',
    expanded: true,
    children: [
      ...(transcript === null ? [] : [offer('the session', 'contextSurf.writeHandoff', key)]),
      ...(checkpoint === null ? [] : [offer('its checkpoint', 'contextSurf.handoffFromCheckpoint', checkpoint)]),
    ],
  };
}
