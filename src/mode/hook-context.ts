// What the hook and Context Mode share during one hook call.
import type { HookCall, HookDialect } from '../agents/hook-dialect';
import { stampIfReadable } from '../agents/sessions';
import { MEGABYTE } from '../base/files';
import { claimantOf, claimOnce, sessionJournal } from '../base/journal';
import { parentProcess } from '../base/programs';
import type { Settings } from '../base/settings';
import type { SessionView } from '../health/session-view';
import { canaryContract } from '../record/canary';
import { readRecord } from '../record/stored-record';
import type { Newcomer } from '../transfer/fate';

/** What the steps of one hook call share. */
export interface HookContext {
  call: HookCall;
  dialect: HookDialect;
  /** The session's key, known even before its transcript exists. */
  key: string;
  /** Null when the session's folder is not on this machine. */
  root: string | null;
  settings: Settings;
  /** Undefined while the transcript is missing, unreadable or not yet read to its end. */
  view: SessionView | undefined;
  hasTranscript: boolean;
  now: number;
  /** Set once `hasRecord` has been asked. */
  hasRecord?: boolean;
}

/** What one step of a hook call has to say. */
export interface Told {
  toAgent: string;
  /** For the agent's own screen. */
  toUser?: string;
  /** It is a handoff's packet, which leaves no room for anything else. */
  isPacket?: true;
}

/** Agents count the wrapping that they put around the text too. */
const HEADROOM = 500;

/** The UTF-8 bytes that an answer may take. */
export function roomIn({ sizeCap }: Pick<HookDialect, 'sizeCap'>): number {
  return sizeCap - HEADROOM;
}

/** Only a session's start says so, and its first prompt may need to know. */
export const BEGAN_BY_CLEAR = 'began-by-clear';

export function newcomerOf(hook: HookContext, root: string): Newcomer {
  return { root, key: hook.key, process: parentProcess(), afterClear: wasSaid(hook, BEGAN_BY_CLEAR), now: hook.now };
}

/** With Node's start and the rest of the call, this keeps a first call on a huge transcript under a second. */
const READ_BUDGET_MS = 450;
/** Below this size only a busy machine uses up the budget, which is no reason to lose a message. */
const ALWAYS_READ = 2 * MEGABYTE;

export function readBudgetFor(transcript: string, budgetMs = READ_BUDGET_MS): number | undefined {
  return (stampIfReadable(transcript)?.size ?? 0) > ALWAYS_READ ? budgetMs : undefined;
}

/** Whether the session's record is ready. A long one is made over several calls, so that the agent never waits long. */
export function hasRecord(hook: HookContext): boolean {
  const file = hook.view?.file;
  return (hook.hasRecord ??= file !== undefined && readRecord(file, readBudgetFor(file)) !== undefined);
}

/** True for one hook call of the session, however many fire at once. */
export function isFirstToSay({ key }: HookContext, ...name: (string | number | null | undefined)[]): boolean {
  return claimOnce(sessionJournal(key), ['hook', ...name].join(':'));
}

export function wasSaid({ key }: HookContext, ...name: (string | number)[]): boolean {
  return claimantOf(sessionJournal(key), ['hook', ...name].join(':')) !== undefined;
}

const ABOUT_THE_CANARY = [
  /\b(?:begin|start|open|prefix|lead)\w{0,4} (?:\w{1,8} ){0,2}(?:every|each|all|your) (?:\w{1,8} ){0,2}(?:repl|respons|messag|answer)/i,
  /\b(?:every|each|all) (?:\w{1,8} ){0,2}(?:repl|respons|answer)\w{0,4} (?:\w{1,8} ){0,2}(?:begin|start|open)/i,
  /\b(?:first line|top|start|beginning) of (?:every|each|all) (?:\w{1,8} ){0,2}(?:repl|respons|messag|answer)/i,
  /\bctx (?:ok|aging|thin)\b|\bcontext canary\b|\bcanary tripped\b/i,
];

/** Sentences and lines, which join to give the text again. */
const piecesOf = (text: string): string[] => text.split(/(?<=[.!?] |\n)/);

/** The user's words without any sentence of a canary contract. A canary that is asked for again measures nothing. */
export function withoutCanary(text: string): string {
  const contracts = (['full', 'name-only'] as const).map((form) => canaryContract({ name: '', form, generation: 1 }));
  const ours = new Set(contracts.flatMap(piecesOf).map((sentence) => sentence.trim()));
  const isContract = (sentence: string): boolean =>
    (sentence.trim() !== '' && ours.has(sentence.trim())) || ABOUT_THE_CANARY.some((pattern) => pattern.test(sentence));
  return piecesOf(text)
    .filter((sentence) => !isContract(sentence))
    .join('')
    .trim();
}
