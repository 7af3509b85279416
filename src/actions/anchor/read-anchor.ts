import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { instructionsFor } from '../../agents/instruction-list';
import { type Anchor, type AnchorDocument, type PlanSource, strengthOf } from '../../anchor/anchor';
import { openFrameIn, parseIntent } from '../../anchor/intent';
import { openWork, parsePlan, todosAsPlan } from '../../anchor/plan';
import { planChoiceOf } from '../../anchor/plan-choice';
import { scopeChangeOf, taskOf } from '../../anchor/task';
import { cleaned } from '../../handoff/story';
import { redact } from '../../secrets/redact';
import { SURFING_FOLDER } from '../../storage/surfing-folder';
import { displayPath, isInside, pathWithin } from '../../text/paths';
import { agentHomes } from '../../tracking/homes';
import { readInstructionFiles } from '../../workspace/instruction-files';
import type { SessionView } from '../session-view';
import { type AnchorReading, chatDocument, describeFile, modifiedAt, readDocument } from './anchor-files';
import { chosenPlanIn, journalOf, notesIn } from './notes';
import { withRealPaths } from './real-paths';
import { INTENT_FILES, rulesInForce } from './recital';
import { openRuleBook } from './rule-journal';

/** The anchor, read afresh. It starts no program, and a part that cannot be read is named in `problems`. */
export function readAnchor(given: SessionView): Anchor {
  const view = withRealPaths(given);
  const { session, root } = view;
  const reading: AnchorReading = { view, missing: [], problems: [], watch: [], planFault: null };
  if (root === null) reading.problems.push("The session's folder is not on this machine, so no file was read.");
  const journal = journalOf(view);
  reading.problems.push(...[journal, openRuleBook(view).journal].flatMap(({ problem }) => problem ?? []));
  const instructions = readInstructions(reading);
  const parts = {
    intent: readIntent(reading),
    plan: readPlan(reading, chosenPlanIn(journal)),
    handoff: readResumed(reading),
  };
  const others = session.documentsRead
    .map(({ path }) => path)
    .filter((path) => root !== null && isInside(root, path) && !(reading.watch.includes(path) && existsSync(path)));
  const gone = others.filter((path) => !existsSync(path)).map((path) => displayPath(root, path));
  return {
    strength: strengthOf(parts),
    task: taskOf(session),
    scopeChange: scopeChangeOf(session),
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

/** The saved frame, unless the chat has opened a newer one. */
function readIntent(reading: AnchorReading): Anchor['intent'] {
  const { root, session } = reading.view;
  const paths = root === null ? [] : INTENT_FILES.map((name) => join(root, name));
  reading.watch.push(...paths);
  const path = paths.find((candidate) => existsSync(candidate));
  const frame = openFrameIn(session.intentBlocks);
  const framedAt = frame ? (session.turnLog.find(({ turn }) => turn === frame.turn)?.at ?? Infinity) : -Infinity;
  const saved =
    path !== undefined && modifiedAt(path) >= framedAt ? readDocument(reading, path, 'The intent frame') : null;
  const document = saved?.text.trim() ? saved : frame && chatDocument(`chat, turn ${frame.turn}`, frame.text);
  return document && { ...document, fields: parseIntent(document.text), check: frame?.check ?? null };
}

function readPlan(reading: AnchorReading, chosen: string | null): Anchor['plan'] {
  const { session, root } = reading.view;
  const choice = planChoiceOf(session, root, chosen);
  const parsed = (document: AnchorDocument | null, from: PlanSource): Anchor['plan'] => {
    const plan = document && { ...document, ...parsePlan(document.text), from };
    if (plan && !plan.hasCheckboxes)
      reading.problems.push(`The plan (${plan.name}) has no checkboxes, so its progress is not tracked.`);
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
  if (session.plan && choice.from !== 'chosen')
    return parsed(chatDocument(`plan mode, turn ${session.plan.turn}`, session.plan.text), 'plan-mode');
  const todos = todosAsPlan(session.todos);
  return todos === '' ? null : parsed(chatDocument("the agent's todo list", todos), 'todos');
}

/** The file that the first prompt names or the first turn read, else the packet itself. */
function readResumed(reading: AnchorReading): Anchor['handoff'] {
  const { session, root } = reading.view;
  const prompt = session.userWords.find(({ via }) => via === 'prompt')?.text ?? '';
  const opened = session.documentsRead.filter(({ turn }) => turn <= 1).map(({ path }) => pathWithin(root ?? '', path));
  const [, name] =
    /\.context-surfing[\\/](handoff-[\p{L}\p{N}_.:-]{1,200}\.md)/u.exec([prompt, ...opened].join('\n')) ?? [];
  const file =
    root !== null && name !== undefined ? readDocument(reading, join(root, SURFING_FOLDER, name), 'The handoff') : null;
  return (
    file ?? (session.resumedHandoffId === null ? null : chatDocument(`packet ${session.resumedHandoffId}`, prompt))
  );
}
