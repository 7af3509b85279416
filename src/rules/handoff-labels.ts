// The one table of the labels in a handoff, and the two functions that write and read a line by it.
// It lies below `handoff` because rules, titles and the anchor are read from a pasted packet too.

import type { ShellName } from '../base/shell';
import { memoized } from '../base/text';

/** One bullet or paragraph of a handoff. */
export interface Entry {
  kind: EntryKind;
  /** Who said `text`, where it is part of the dialogue. It follows from the kind. */
  speaker?: 'user' | 'agent';
  /** Turn numbers start again in each session, so an inherited entry has none. */
  turn?: number | 'earlier';
  status?: 'verified' | 'unverified';
  text: string;
  /** Whether `text` follows the label on its line, or stands below it, where no Markdown of its own has effect. */
  form: 'line' | 'quote' | 'document';
  /** The free words in a label, such as a file's name. */
  detail?: string;
  /** Why something that was once verified or current no longer is. */
  origin?: 'earlier-session' | 'checkpoint' | 'earlier-code';
  /** How it was said. Without it, a prompt or a turn's final reply. */
  via?: 'mid-turn' | 'answer' | 'rejection' | 'command' | 'note' | 'at-work' | 'stopped';
  request?: 'first' | 'latest' | 'task' | 'former';
  /** Where a check ran. */
  shell?: ShellName;
  /** Release 0.1.0 kept a claim that was taken back, with the turn and the words of the correction. */
  revisedIn?: number | 'later';
  correction?: string;
  /** Release 0.1.0 let a model shorten a quotation. */
  rewritten?: 'tightened';
  /** Of an entry that a model chose: its type, the model's own words or '', and whose words `text` is. */
  topic?: Topic;
  gist?: string;
  quotes?: 'user' | 'agent';
  /** The line as it was found, where the table would write it differently. */
  written?: string;
  /** A quotation that a person put between the label and the document. */
  preface?: string;
}

/** The types of entry that a model can add to a handoff. */
export const TOPICS = {
  job: 'Job',
  rule: 'Standing rule',
  state: 'Status',
  decision: 'Decision',
  'dead-end': 'Dead end',
  open: 'Open',
  next: 'Next step',
};
export type Topic = keyof typeof TOPICS;

/**
 * A label is followed by a colon and the text, unless it places `{text}` itself. The first row that matches names the
 * kind. Of several wordings the first is written and all are read, so keep a released wording when you replace it.
 */
export const LABELS = {
  task: ['Task'],
  'latest-request': ['Latest request{turn}'],
  state: ['State'],
  'last-word': ["Agent's last word{turn}"],
  next: ['Next'],
  recall: ['To look up anything earlier'],
  started: ['Started'],
  ended: ['Ended'],
  'exit-reason': ['Exit reason'],
  'source-session': ['Source session'],
  review: ['Reviewed by a model'],
  reviewed: ["{topic} (model's {gist}). {quotes}{turn}"],

  user: ['User{turn}{via}{request}{aside}'],
  'call-request': ['Agent asked to call{turn}'],
  question: ['Agent asked{turn}{aside}'],
  'last-reply': ["Agent's last reply{turn}{via}{aside}{rewritten}"],
  'off-scope-reply': ['Agent{turn}{via}{revisedIn}{correction}, out of scope{rewritten}'],
  reply: ['Agent{turn}{via}{revisedIn}{correction}{aside}{rewritten}'],
  'rest-of-replies': ['Turn{number}'],

  rule: ['Rule in force{turn}{more}'],
  decision: ['Recorded decision'],
  'earlier-decision': ['Decided in an earlier session'],
  'dead-end': ['Recorded dead end'],
  'out-of-scope': ['Out of scope{more}'],
  'recorded-next': ['Recorded for this handoff'],
  'given-next': ['Set for this handoff'],
  'user-criterion': ['From the user{turn}{more}'],
  'anchor-criteria': ['From the intent frame or the plan'],

  intent: ['Intent frame, from {detail}'],
  'plan-file': ['Plan, to be read afresh from {detail}'],
  plan: ['Plan, from {detail}'],
  'inherited-plan': ['Earlier plan, from an earlier session'],
  'earlier-plan': ['Earlier plan{turn}'],
  'plan-reasons': ['Aims of a plan that was carried out{turn}'],
  'todo-started': ['To do, in progress'],
  todo: ['To do{more}'],
  'plan-step': ['Step of the plan, perhaps done'],
  'plan-question': ['Open question of the plan'],
  'entire-session': ["Entire CLI's session {detail}"],
  'read-afresh': ['Read afresh{more}'],
  'changed-file': ['Changed, so read afresh{more}'],
  'drift-gauges': ['Drift, by the gauges'],
  'drift-error': ['Drift: the last turn ended in an error'],
  drift: ['Drift{more}'],

  'files-edited': ['Files edited, latest first', 'Files edited'],
  'files-tried': ['Files edited with an unknown result, latest first'],
  'files-edited-earlier': ['Files edited earlier'],
  running: ['Still running when this was written, outcome unknown'],
  background: ['Started in the background, with no end recorded'],
  output: ['Ran {detail}{inTurn}, which printed'],
  command: ['Ran{inTurn}'],
  'verified-check': ['check passed{inTurn}; evidence'],
  'passed-check': ['Passed{inTurn}'],
  'hidden-failure': ['Failed behind a pipe or a later command{inTurn}'],
  'failed-check': ['Failed{inTurn}{more}'],
  'empty-check': ['Ran no test{inTurn}'],
  'unknown-check': ['Result unknown{inTurn}'],
  'unbacked-claim': ['Claimed{inTurn}, but {detail}'],
  claimed: ['Claimed{more}'],

  'stated-language': ['Reply language: {text} (stated)'],
  'observed-language': ['Reply language: {text} (observed)'],
  language: ['Reply language'],
  locale: ['Locale or time zone'],
  terminology: ['Terminology{more}'],
  model: ['Model chosen by the user'],

  path: ['Path'],
  'workspace-kind': ['Source workspace kind'],
  compatibility: ['Destination compatibility'],
  repository: ['Repository or artifact'],
  head: ['Branch and HEAD, or equivalent identity'],
  'working-state': ['Working-state summary and hash when applicable'],
  'goal-status': ['Goal status'],
  archival: ['Source archival authorization'],
  closure: ['Source closure status'],
  identity: ['Identity'],
  'stale-sentinel': [
    'Check: {text} (passed{inTurn}{inShell}; code changed afterwards, so a failure may be unfinished work)',
  ],
  sentinel: ['Check: {text} (passed{inTurn}{inShell})', 'Check'],
  'source-intact': ['Source remains intact'],
  backup: ['Backup packet'],
  cuts: ['Characters cut to fit', 'Characters cut to fit, as whole entries or at […]'],

  'foreign-source': ['Made from'],
  'foreign-front-matter': ['Front matter of the file'],
  'foreign-opening': ['Opening of the file'],
  'foreign-statement': ['From the file'],
  'foreign-section': ['Under {detail}'],

  'file-constraints': ['{detail}, which says'],
  fact: ['{detail}{inTurn}; evidence'],
};

/** `text` is any line that the table does not know. With a quotation or a document, that line is its `detail`. */
export type EntryKind = keyof typeof LABELS | 'text' | 'heading';

export const SPEAKERS: Partial<Record<EntryKind, Entry['speaker']>> = {
  user: 'user',
  'call-request': 'agent',
  question: 'agent',
  'last-reply': 'agent',
  'off-scope-reply': 'agent',
  reply: 'agent',
  'rest-of-replies': 'agent',
};

/** The format that other tools share fixes these. */
export const STATUS_WORDS = { verified: 'VERIFIED', unverified: 'UNVERIFIED' };

interface Slot {
  field: keyof Entry;
  /** By the field's value. `#` stands for any number, and `*` for any text that matches `free`. */
  wordings: Record<string, string>;
  free?: string;
}

/** What fills each `{slot}` of a label. A slot whose field is unset stays empty. */
export const SLOTS: Record<string, Slot> = {
  origin: {
    field: 'origin',
    wordings: {
      'earlier-session': 'From an earlier session: ',
      checkpoint: 'As of the checkpoint, ',
      'earlier-code': 'Before later changes, ',
    },
  },
  turn: { field: 'turn', wordings: { '#': ', turn #', earlier: ', earlier session' } },
  inTurn: { field: 'turn', wordings: { '#': ' in turn #', earlier: ' in an earlier session' } },
  inShell: { field: 'shell', wordings: { bash: ', in Git Bash', powershell: ', in PowerShell', cmd: ', in cmd' } },
  number: { field: 'turn', wordings: { '#': ' #' } },
  via: {
    field: 'via',
    wordings: {
      'mid-turn': ', in mid-turn',
      answer: ', answering',
      rejection: ', rejecting a call',
      command: ', by a command',
      note: ', in a note for this handoff',
      'at-work': ', while at work',
      stopped: ', before it stopped',
    },
  },
  request: {
    field: 'request',
    wordings: {
      first: ' (first request)',
      latest: ' (latest request)',
      task: ' (the task)',
      former: ' (the task before)',
    },
  },
  revisedIn: { field: 'revisedIn', wordings: { '#': ' (partly revised in turn #', later: ' (partly revised later' } },
  correction: { field: 'correction', wordings: { '*': ': “*”)', '': ')' }, free: '[^“”]+' },
  rewritten: { field: 'rewritten', wordings: { tightened: ', tightened by a model' } },
  topic: { field: 'topic', wordings: TOPICS },
  gist: { field: 'gist', wordings: { '*': 'words: *', '': 'pick' }, free: '.+?' },
  quotes: { field: 'quotes', wordings: { user: 'User', agent: 'Agent' } },
  text: { field: 'text', wordings: { '*': '*' }, free: '\\S.*' },
  detail: { field: 'detail', wordings: { '*': '*' }, free: '.+?' },
  // These two take what a person adds to a label. "User login works" is nothing that the user said.
  more: { field: 'detail', wordings: { '*': '*' }, free: '\\W.*?' },
  aside: { field: 'detail', wordings: { '*': '*' }, free: '(?:,| \\().*?' },
};

const KINDS = Object.keys(LABELS) as (keyof typeof LABELS)[];
const SLOT = /\{(\w+)\}/g;
const BULLET = /^(?:[-+](?![-+])|\*(?!\*[^*])|\d{1,9}[.)](?= ))/;
export const HEADING = /^#{1,6}(?: |$)/;
const STATUS = /^[`_[]{0,2}(un)?verified\b(?! (?:that|the|by|with|it|in|on)\b)/i;
const STATUS_AND_DASH = /^[*`_[]{0,6}(?:un)?verified[*`_\]]{0,6}\s*(?:[—–:-]\**\s*)?/i;

/** The entry's first line: its bullet, status and label, and its text unless that stands below. */
export function renderLine(entry: Entry): string {
  const { kind, status, form, text, written } = entry;
  if (written !== undefined) return written;
  if (kind === 'heading') return text;
  const label = kind === 'text' ? (form === 'line' ? '{text}' : '{detail}') : (LABELS[kind][0] ?? '');
  const filled = `{origin}${label}`.replace(SLOT, (_, name: string) => fillSlot(name, entry));
  const end = form !== 'line' ? ':' : label.includes('{text}') ? '' : `: ${text}`;
  return `${statusMark(status)}${filled}${end}`;
}

/** A bullet, and the status where there is one. */
export function statusMark(status: Entry['status']): string {
  return status ? `- ${STATUS_WORDS[status]} — ` : '- ';
}

function fillSlot(name: string, entry: Entry): string {
  const slot = SLOTS[name];
  const value = slot && entry[slot.field];
  if (!slot || value === undefined) return '';
  const key = typeof value === 'number' ? '#' : Object.hasOwn(slot.wordings, value) ? value : '*';
  return (slot.wordings[key] ?? '').replace(/[#*]/, () => String(value));
}

/** Reads any line, however it is spelled, so that `renderLine` gives it back. `body` is what stands below it. */
export function parseLine(line: string, body?: Pick<Entry, 'form' | 'text' | 'preface'>): Entry {
  if (!body && HEADING.test(line)) return { kind: 'heading', text: line, form: 'line' };
  const status = statusOf(line);
  const content = status ? withoutBullet(line).replace(STATUS_AND_DASH, '') : withoutBullet(line);
  const labelIn = (text: string): string => (body ? text.trimEnd().replace(/:$/, '') : text);
  const fields = matchLabel(labelIn(content), !body) ??
    (content.includes('**') ? matchLabel(labelIn(bare(content)), !body) : undefined) ?? {
      kind: 'text',
      ...matchWording(body ? '{detail}' : '{text}', labelIn(content)),
    };
  const speaker = SPEAKERS[fields.kind];
  const entry: Entry = {
    text: '',
    form: 'line',
    ...fields,
    ...(speaker && { speaker }),
    ...(status && { status }),
    ...body,
  };
  return renderLine(entry) === line ? entry : { ...entry, written: line };
}

function matchLabel(label: string, hasText: boolean): (Partial<Entry> & Pick<Entry, 'kind'>) | undefined {
  const opening = label.slice(0, 120).toLowerCase();
  for (const kind of KINDS) {
    for (const wording of LABELS[kind]) {
      // Most rows are ruled out by their first words, which spares compiling their patterns.
      if (!opening.includes(firstWordsOf(wording))) continue;
      const placesText = wording.includes('{text}');
      if (placesText && !hasText) continue;
      const fields = matchWording(hasText && !placesText ? `${wording}: {text}` : wording, label);
      if (fields) return { kind, ...fields };
    }
  }
  return undefined;
}

const firstWordsOf = memoized(500, (wording) => wording.slice(0, wording.search(/[{:]|$/)).toLowerCase());
const matcherOf = memoized(500, compile);

interface Matcher {
  pattern: RegExp;
  /** The field that each group of the pattern sets, and the key of its wording. */
  groups: [keyof Entry, string][];
}

function matchWording(wording: string, label: string): Partial<Entry> | undefined {
  const matcher = matcherOf(wording);
  const match = matcher.pattern.exec(label);
  if (!match) return undefined;
  const found = matcher.groups.flatMap(([field, key], index) => {
    const value = match[index + 1];
    return value === undefined ? [] : [[field, key === '#' ? Number(value) : key === '*' ? value : key]];
  });
  return Object.fromEntries(found) as Partial<Entry>;
}

function compile(wording: string): Matcher {
  const groups: Matcher['groups'] = [];
  const escape = (text: string): string => text.replace(/[.()[\]?+|^$\\]/g, '\\$&');
  const source = escape(`{origin}${wording}`)
    .replace(': {text}', ':\\s*{text}')
    .replace(SLOT, (_, name: string) => {
      const slot = SLOTS[name];
      if (!slot) throw new Error(`The label "${wording}" has an unknown slot.`);
      const choices = Object.entries(slot.wordings).map(([key, words]) => {
        groups.push([slot.field, key]);
        const variable = key === '#' ? '(\\d{1,7})' : key === '*' ? `(${slot.free})` : undefined;
        return variable ? escape(words).replace(key, () => variable) : `(${escape(words)})`;
      });
      // Free words take only what no other slot does.
      return `(?:${choices.join('|')})?${slot.field === 'detail' ? '?' : ''}`;
    });
  return { pattern: new RegExp(`^${source}$`, 'is'), groups };
}

/** The status that a line opens with, in any spelling. "Verified that it works" is a sentence. */
export function statusOf(line: string): Entry['status'] {
  const mark = STATUS.exec(bare(line));
  return mark ? (mark[1] ? 'unverified' : 'verified') : undefined;
}

export function isBullet(line: string): boolean {
  return BULLET.test(line);
}

export function withoutBullet(line: string): string {
  return line.trimStart().replace(BULLET, '').trimStart();
}

/** A line without its bullet and emphasis. */
export function bare(line: string): string {
  return withoutBullet(line).replaceAll('**', '').trim();
}
