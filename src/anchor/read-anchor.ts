// Reads a session's anchor from its record, its journal and the workspace's files.
import { handoffIdIn, ownFilesIn } from '../rules/sentences';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { agentHomes, instructionsFor } from '../agents/list';
import { describeError } from '../base/errors';
import { readSections } from '../base/markdown';
import { displayPath, isHandoffName, isInside, samePath } from '../base/paths';
import { SECOND } from '../base/time';
import { SURFING_FOLDER } from '../base/workspace';
import { openRuleBook } from '../health/pinned-rules';
import type { RecordView, SessionView } from '../health/session-view';
import { cleaned } from '../record/clean';
import type { FileTouch } from '../record/session';
import { requestsInHand } from '../record/task';
import { intentFrameIn } from '../rules/sentences';
import { redact } from '../secrets/redact';
import {
  strengthOf,
  untrackedPlan,
  type Anchor,
  type AnchorDocument,
  type AnchorFile,
  type PlanSource,
} from './anchor';
import { readInstructionFiles, readWorkspaceDocument } from './instruction-files';
import { openFrameIn, parseIntent, type IntentFields } from './intent';
import { chosenPlanIn, journalOf, notesIn } from './notes';
import { openWork, parsePlan, todosAsPlan } from './plan';
import { planChoiceOf, summaryPathOf } from './plan-choice';
import { rulesInForce, withRecord } from './reminder';
import { INTENT_FILES, intentSourceOf } from './saved-intent';

/** The anchor, read afresh. It starts no program, and a part that cannot be read is named in `problems`. */
export function readAnchor(given: SessionView): Anchor {
  const view = withRecord(given);
  const { session, root } = view;
  const reading = startReading(view);
  if (root === null) reading.problems.push("The session's folder is not on this machine, so no file was read.");
  const journal = journalOf(view);
  reading.problems.push(...[journal, openRuleBook(view).journal].flatMap(({ problem }) => problem ?? []));
  const instructions = readInstructions(reading);
  const plan = readPlan(reading, chosenPlanIn(journal));
  const handoff = readResumed(reading);
  const parts = { ...readIntent(reading, handoff), plan, handoff };
  const others = session.documentsRead
    .map(({ path }) => path)
    .filter((path) => root !== null && isInside(root, path) && !(reading.watch.includes(path) && existsSync(path)));
  const gone = others.filter((path) => !existsSync(path)).map((path) => displayPath(root, path));
  return {
    strength: strengthOf(parts),
    ...requestsInHand(session, view.chosenTask),
    instructions,
    ...parts,
    openItems: openWork(parts.plan, session.todos),
    rules: rulesInForce(view),
    notes: notesIn(journal),
    otherFiles: others.filter((path) => existsSync(path)).map((path) => describeFile(view, path)),
    missing: [...new Set([...reading.missing, ...gone])],
    planFault: reading.planFault && redact(reading.planFault),
    problems: [...new Set(reading.problems)].map(redact),
    watch: [...new Set([...reading.watch, ...others])],
  };
}

/** The session's frame, else the saved one that it does not follow, which the user can then choose for it. */
export function intentFieldsToEdit(view: SessionView): IntentFields {
  const { intent, unusedIntent } = readAnchor(view);
  if (intent || unusedIntent === null || view.root === null) return intent?.fields ?? {};
  return parseIntent(
    readDocument(startReading(withRecord(view)), join(view.root, unusedIntent), 'The intent frame')?.text ?? '',
  );
}

function startReading(view: RecordView): AnchorReading {
  return { view, missing: [], problems: [], watch: [], planFault: null };
}

function readInstructions({ view, problems, watch }: AnchorReading): Anchor['instructions'] {
  const { root, session } = view;
  if (root === null) return [];
  const homes = agentHomes()
    .filter(({ agent }) => agent.id === view.agent)
    .map(({ folder }) => folder);
  const found = readInstructionFiles(instructionsFor(view.agent), {
    root,
    cwd: session.cwd !== null && isInside(root, session.cwd) ? session.cwd : root,
    home: homes.find((folder) => isInside(folder, view.file)) ?? homes[0],
    touched: [...session.filesEdited, ...session.documentsRead].map(({ path }) => path),
  });
  problems.push(...found.problems);
  watch.push(...found.watch);
  return found.files.map(({ path, text }) => ({
    ...describeFile(view, path, { isLoadedAtStart: true }),
    text: cleaned(text),
  }));
}

/** The session's latest frame, else the one in the handoff file that it resumed. */
function readIntent(reading: AnchorReading, handoff: Anchor['handoff']): Pick<Anchor, 'intent' | 'unusedIntent'> {
  const { root, session } = reading.view;
  const paths = root === null ? [] : INTENT_FILES.map((name) => join(root, name));
  reading.watch.push(...paths);
  const frame = openFrameIn(session.intentBlocks);
  // The file has the whole frame where the packet had to cut it.
  const isHanded = frame ? frame.handed : session.intentBlocks.length === 0;
  const handedText = isHanded && handoff?.path ? frameOfHandoff(handoff.text) : undefined;
  const handed = handoff && handedText ? chatDocument(handoff.name, handedText) : null;
  const source = intentSourceOf(reading.view, handed !== null);
  const saved =
    source &&
    ('path' in source
      ? readDocument(reading, source.path, 'The intent frame')
      : chatDocument('set earlier', source.text));
  const inChat = frame && chatDocument(`${frame.handed ? 'handoff' : 'chat'}, turn ${frame.turn}`, frame.text);
  const document = saved?.text.trim() ? saved : (handed ?? inChat);
  const unused = document || source ? undefined : paths.find((path) => existsSync(path));
  return {
    intent: document && { ...document, fields: parseIntent(document.text), check: frame?.check ?? null },
    unusedIntent: unused === undefined ? null : displayPath(root, unused),
  };
}

/** Another tool's handoff has the frame as the body of a section, or right after that section's heading. */
function frameOfHandoff(text: string): string | undefined {
  const ours = intentFrameIn(text);
  if (ours !== undefined) return ours;
  const lines = text.split('\n');
  return readSections(text)
    .filter(({ key }) => /^intent frame\b/.test(key))
    .map(({ bodyLine, endLine }) => lines.slice(bodyLine, endLine).join('\n').trim())
    .find((body) => body !== '' && !/^(?:- )?\[?(?:N\/A|none|TODO)\b/i.test(body));
}

function readPlan(reading: AnchorReading, chosen: string | null): Anchor['plan'] {
  const { session, root } = reading.view;
  const choice = planChoiceOf(session, root, chosen);
  const parsed = (document: AnchorDocument | null, from: PlanSource): Anchor['plan'] => {
    const summary = document?.path ? summaryPathOf(document.path) : undefined;
    if (summary !== undefined) reading.watch.push(summary);
    const isFinished = summary !== undefined && existsSync(summary);
    const plan = document && { ...document, ...parsePlan(document.text, isFinished), from };
    if (plan && !plan.hasCheckboxes && !isFinished) reading.problems.push(untrackedPlan(plan.name));
    return plan;
  };
  if (choice.from === 'none' && choice.candidates.length > 0) {
    const names = choice.candidates.map((path) => displayPath(root, path)).join(', ');
    reading.planFault = `The session read several plans: ${names}. Choose the one that it follows.`;
    reading.problems.push(reading.planFault);
  }
  const file = 'path' in choice ? parsed(readDocument(reading, choice.path, 'The plan'), choice.from) : null;
  if (file) return file;
  if ('path' in choice && root !== null) reading.planFault = reading.problems.at(-1) ?? null;
  const proposed = session.plans.at(-1);
  if (proposed && choice.from !== 'chosen')
    return parsed(chatDocument(`plan mode, turn ${proposed.turn}`, proposed.text), 'plan-mode');
  const todos = todosAsPlan(session.todos);
  return todos === '' ? null : parsed(chatDocument("the agent's todo list", todos), 'todos');
}

/** The handoff file that the session began with, else the packet itself. */
function readResumed(reading: AnchorReading): Anchor['handoff'] {
  const { session, root } = reading.view;
  const packet = session.userWords.find(({ text }) => handoffIdIn(text) !== undefined)?.text ?? '';
  const named = [...ownFilesIn(packet), ...(session.opened ?? []).flatMap(({ name, turn }) => (turn > 1 ? [] : name))];
  const name = named.find(isHandoffName);
  const file =
    root !== null && name !== undefined ? readDocument(reading, join(root, SURFING_FOLDER, name), 'The handoff') : null;
  return (
    file ?? (session.resumedHandoffId === null ? null : chatDocument(`packet ${session.resumedHandoffId}`, packet))
  );
}

/** One reading of a session's anchor, and what went wrong on the way. */
interface AnchorReading {
  view: RecordView;
  missing: string[];
  problems: string[];
  watch: string[];
  planFault: string | null;
}

/** A formatter or a hook may write the file again just after the agent's edit. */
const AFTER_AN_EDIT = 2 * SECOND;

function modifiedAt(path: string): number {
  return existsSync(path) ? Math.floor(statSync(path).mtimeMs) : 0;
}

/** An agent loads its instruction files with no recorded read. Any other file that it never opened has not changed since. */
export function describeFile(
  { session, root }: RecordView,
  path: string,
  { isLoadedAtStart = false } = {},
): AnchorFile {
  const touchOf = (files: FileTouch[]): FileTouch | undefined => files.find((file) => samePath(file.path, path));
  const [read, edit] = [touchOf(session.documentsRead), touchOf(session.filesEdited)];
  const timeOf = (touch: FileTouch | undefined): number =>
    touch ? (touch.at ?? session.lastActivityAt ?? Infinity) : -Infinity;
  const seenAt = Math.max(session.startedAt ?? Infinity, timeOf(read), timeOf(edit) + AFTER_AN_EDIT);
  return {
    path,
    name: displayPath(root, path),
    changedSinceRead: (isLoadedAtStart || (read ?? edit) !== undefined) && modifiedAt(path) > seenAt,
    editedBySession: edit !== undefined,
  };
}

/** Null, with the cause noted, when it cannot be read. */
function readDocument(reading: AnchorReading, path: string, role: string): AnchorDocument | null {
  const { view, missing, problems, watch } = reading;
  const name = displayPath(view.root, path);
  if (view.root === null) return null;
  watch.push(path);
  if (!existsSync(path)) {
    missing.push(name);
    problems.push(`${role} ${name} was deleted or renamed.`);
    return null;
  }
  try {
    return { ...describeFile(view, path), text: cleaned(readWorkspaceDocument(view.root, path)) };
  } catch (error) {
    problems.push(`${role} is left out. ${describeError(error)}`);
    return null;
  }
}

function chatDocument(name: string, text: string): AnchorDocument {
  return { path: null, name, text, changedSinceRead: false, editedBySession: false };
}
