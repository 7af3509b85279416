// The user's changes to an anchor: its intent frame, its plan, and its rules with their tripwires.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { instructionsFor } from '../agents/list';
import { SurfError } from '../base/errors';
import { readTextIfPresent, replaceFile } from '../base/files';
import { ownFilePath } from '../base/git';
import { appendEntry, sessionJournal } from '../base/journal';
import { displayPath, pathWithin } from '../base/paths';
import { fingerprint, oneLine } from '../base/text';
import { readMarkedBlock, writeMarkedBlock } from '../base/users-file';
import { realPath, staysInside } from '../base/workspace';
import { openRuleBook, PIN, pinsIn, RULE_DISMISSAL, rulesIn, type Pin, type RuleBook } from '../health/pinned-rules';
import type { SessionView } from '../health/session-view';
import { emptySession } from '../record/fold-state';
import { emptyHistory } from '../record/history';
import type { SessionRecord } from '../record/session';
import { recordOf } from '../record/stored-record';
import {
  describeTripwire,
  inForce,
  isEmptyTripwire,
  proposeTripwire,
  recite,
  type PinnedRule,
  type Rules,
  type Tripwire,
} from '../rules/rule';
import { isSameRule } from '../rules/suggest';
import { readWorkspaceDocument } from './instruction-files';
import { parseIntent, renderIntent, type IntentFields } from './intent';
import { checkedText, PLAN_CHOICE } from './notes';
import { isPlanPath } from './plan-choice';
import { INTENT_FILES, recordIntent } from './saved-intent';

interface RuleList extends Rules {
  recital: string | null;
  /** Why some pinned rules cannot be read. */
  problem: string | null;
}

interface RuleSaving {
  path: string;
  /** Its path from the workspace. */
  name: string;
  creates: boolean;
  /** The file already says so, and will not change. */
  present: boolean;
  /** The line that is added, and our whole section with it. */
  line: string;
  section: string;
}

const PLAN_FOLDERS = ['', 'docs', 'docs/plans', 'plans', '.claude/plans', '.cursor/plans'];
/** Kiro and GSD keep a folder in these for each piece of work. */
const PARENTS_OF_PLAN_FOLDERS = ['.kiro/specs', '.planning/phases', '.planning/quick'];
const LONGEST_INTENT = 20_000;

const LONGEST_RULE = 400;
const MOST_PATTERNS = 20;
const RULES_BLOCK = 'rules';

export function folderOf({ root, session }: SessionView): string {
  if (root === null) throw new SurfError(`The session's folder (${session.cwd ?? 'unknown'}) is not on this machine.`);
  return root;
}

/**
 * Saves the intent frame: its fields, a whole frame, or a sentence that becomes its outcome. The one before is kept
 * beside it. It binds the session with the key `session`, or with null the next one that is prompted.
 */
export function setIntent(
  root: string,
  intent: IntentFields | string,
  session: string | null,
): { file: string; text: string; session: string | null } {
  const fields = typeof intent === 'string' ? { outcome: intent.trim() } : intent;
  if (!fields.outcome?.trim()) throw new SurfError('An intent frame needs an outcome.');
  const isFrame = typeof intent === 'string' && parseIntent(intent).outcome !== undefined;
  const text = `${checkedText(isFrame ? intent : renderIntent(fields), 'The intent frame', LONGEST_INTENT)}\n`;
  const file = ownFilePath(root, basename(INTENT_FILES[0]));
  const previous = staysInside(root, file) ? readTextIfPresent(file) : undefined;
  if (previous && previous !== text) replaceFile(ownFilePath(root, 'intent.previous.md'), previous);
  replaceFile(file, text);
  recordIntent(root, session, text);
  return { file, text, session };
}

/** Makes a file of the workspace this session's plan. With null, the plan is again the one that it read or wrote. */
export function choosePlan(view: SessionView, file: string | null): { path: string | null } {
  const path = file === null ? null : realPath(resolve(folderOf(view), file));
  // A file that cannot be read is refused now, rather than on every look at the anchor.
  if (path !== null) readWorkspaceDocument(folderOf(view), path);
  appendEntry(sessionJournal(view.key), PLAN_CHOICE, { path });
  return { path };
}

/** Plans to choose from, as paths from the workspace: the session's own first, then those in the usual folders. */
export function planCandidates(view: SessionView): string[] {
  const root = folderOf(view);
  const touched = [...view.session.filesEdited, ...recordOf(view).documentsRead].flatMap(
    ({ path }) => pathWithin(root, path) ?? [],
  );
  const kindOf = (path: string): ReturnType<typeof statSync> =>
    staysInside(root, join(root, path)) ? statSync(join(root, path), { throwIfNoEntry: false }) : undefined;
  const contentsOf = (folder: string): string[] =>
    kindOf(folder)?.isDirectory()
      ? readdirSync(join(root, folder)).map((name) => (folder ? `${folder}/${name}` : name))
      : [];
  const nearby = [...PLAN_FOLDERS, ...PARENTS_OF_PLAN_FOLDERS.flatMap(contentsOf)].flatMap(contentsOf);
  return [...new Set([...touched, ...nearby])].filter((path) => isPlanPath(path) && kindOf(path)?.isFile());
}

/** What rules are kept for: a session, or a workspace by itself. */
export type RuleHolder = RuleBook['view'] & Pick<SessionView, 'key'>;

/** It stands where a session would, with nothing said in it, so it has the workspace's pinned rules and no others. */
export function workspaceHolder(root: string): RuleHolder {
  const session: SessionRecord = { ...emptySession(), ...emptyHistory(), rules: [], sessionId: '' };
  return { key: root, root, file: '', session };
}

export function listRules(view: RuleHolder): RuleList {
  const book = openRuleBook(view);
  const rules = rulesIn(book);
  return { ...rules, recital: recite(inForce(rules)), problem: book.journal.problem ?? null };
}

function ruleById(view: RuleHolder, id: string): { id: string; text: string } {
  const { pinned, suggested } = listRules(view);
  const rule = [...pinned, ...suggested].find((each) => each.id === id);
  if (!rule) throw new SurfError(`This session has no rule "${id}". See surf rules.`);
  return rule;
}

/** Pins the rule, if it is not pinned yet, with these changes. */
function putPin(view: RuleHolder, { id, text }: { id: string; text: string }, changes: Partial<Pin>): PinnedRule {
  const book = openRuleBook(view);
  const fresh: Pin = { id, text, session: book.name, scope: 'workspace', since: Date.now(), tripwire: null };
  const pin = { ...fresh, ...pinsIn(book).find((each) => each.id === id), ...changes, session: book.name };
  appendEntry(book.id, PIN, pin);
  const turn = recordOf(view).rules.find((rule) => rule.id === id)?.turn ?? null;
  return { id, text: pin.text, scope: pin.scope, turn, tripwire: pin.tripwire };
}

const ruleText = (text: string): string => oneLine(checkedText(text, 'The rule', LONGEST_RULE));

/** Pins a suggested rule, or puts a lifted one back in force. */
export function pinRule(view: RuleHolder, id: string, scope: PinnedRule['scope'] = 'workspace'): PinnedRule {
  return putPin(view, ruleById(view, id), { scope, since: Date.now() });
}

/** Pins a rule in the user's own words. */
export function addRule(view: RuleHolder, words: string, scope: PinnedRule['scope'] = 'workspace'): PinnedRule {
  const text = ruleText(words);
  const { pinned, suggested } = listRules(view);
  const known = [...pinned, ...suggested].find((rule) => isSameRule(rule.text, text));
  const id = known?.id ?? fingerprint(`${view.key} ${Date.now()} ${text}`).slice(0, 6);
  return putPin(view, { id, text }, { text, scope, since: Date.now() });
}

/** A reworded rule is pinned. Its tripwire stays only while the words still suggest the same one. */
export function editRule(view: RuleHolder, id: string, words: string): PinnedRule {
  const [rule, text] = [ruleById(view, id), ruleText(words)];
  const isAlike = describeTripwire(proposeTripwire(text)) === describeTripwire(proposeTripwire(rule.text));
  return putPin(view, rule, { text, ...(isAlike ? {} : { tripwire: null }) });
}

/** Takes a rule off the list, pinned or not. */
export function dismissRule(view: RuleHolder, id: string): { id: string; text: string } {
  const rule = ruleById(view, id);
  const book = openRuleBook(view);
  if (pinsIn(book).some((pin) => pin.id === id)) putPin(view, rule, { removed: true });
  const alike = recordOf(view)
    .rules.filter(({ text }) => isSameRule(text, rule.text))
    .map((each) => each.id);
  for (const each of new Set([id, ...alike])) appendEntry(book.id, RULE_DISMISSAL, { id: each, session: book.name });
  return { id, text: rule.text };
}

/** For the user to confirm. Both lists are empty when the words suggest nothing that can be watched. */
export function proposedTripwire(view: RuleHolder, id: string): Tripwire {
  return proposeTripwire(ruleById(view, id).text);
}

/** Arms a tripwire that the user has confirmed, for what happens from now on, and pins its rule. Null removes it. */
export function setTripwire(view: RuleHolder, id: string, tripwire: Tripwire | null): PinnedRule {
  const rule = ruleById(view, id);
  if (tripwire === null) return putPin(view, rule, { tripwire });
  if (isEmptyTripwire(tripwire)) throw new SurfError('Name a path or a command to watch.');
  if (tripwire.paths.length + tripwire.commands.length > MOST_PATTERNS)
    throw new SurfError(`A rule can be watched with at most ${MOST_PATTERNS} patterns.`);
  const checked = (patterns: string[]): string[] =>
    patterns.map((pattern) => oneLine(checkedText(pattern, 'A pattern', 200)));
  return putPin(view, rule, {
    tripwire: { paths: checked(tripwire.paths), commands: checked(tripwire.commands), confirmedAt: Date.now() },
  });
}

/** What `saveRule` would write, into `file` or the agent's own instruction file. */
export function previewRuleSave(view: SessionView, id: string, file?: string): RuleSaving {
  const root = folderOf(view);
  const path = resolve(root, file ?? instructionsFor(view.agent).mainFile);
  // A rule must not be able to close our section.
  const text = ruleById(view, id).text.replaceAll('<!--', '<! --');
  const creates = !existsSync(path);
  const present = !creates && readWorkspaceDocument(root, path).includes(text);
  const line = `- ${text}`;
  const section = `${readMarkedBlock(path, RULES_BLOCK) ?? '## Standing rules\n'}\n${line}`;
  return { path, name: displayPath(root, path), creates, present, line, section };
}

export function saveRule(view: SessionView, id: string, file?: string): RuleSaving {
  const saving = previewRuleSave(view, id, file);
  if (!saving.present) writeMarkedBlock(folderOf(view), saving.path, RULES_BLOCK, saving.section);
  return saving;
}
