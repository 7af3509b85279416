import { timed, type Emit } from '../events';
import { markOf, REMEMBERED, type Entry, type Told } from './state';

type EntryOf<Kind extends Entry['kind']> = Extract<Entry, { kind: Kind }>;

const RETRY = 'Agent execution blocked: ';
const COMPRESSED =
  /^(?:Context|Chat history) compressed from|^IMPORTANT: This conversation approached the input token limit/;

/** Emits the first `count` entries. Those after them tell whether a reply was final. */
export function tell(entries: Entry[], count: number, told: Told, emitAt: Emit): void {
  entries.slice(0, count).forEach((entry, index) => {
    const emit: Emit = (event) => emitAt(timed(event, entry.at));
    switch (entry.kind) {
      case 'user':
        return tellUser(entry, told, emit);
      case 'model':
        tellModel(entry, told, emit);
        if (isFinal(entries, index)) emit({ kind: 'turn-end', outcome: 'done' });
        return;
      case 'summary':
        told.compacted = true;
        emit({ kind: 'compaction' });
        return emit({ kind: 'summary', text: entry.text });
      case 'notice':
        return tellNotice(entry, told, emit);
      case 'rewind':
        return tellRewind(entry, told, emit);
    }
  });
}

function tellUser({ id, typed, mark, copy }: EntryOf<'user'>, told: Told, emit: Emit): void {
  if (!typed) return;
  const before = copy ? turnsBefore(told, mark) : told.turns;
  if (before !== undefined && told.turnsBefore.push([id, before]) > REMEMBERED) told.turnsBefore.shift();
  if (copy) return;
  const isRetry = mark === told.retryReason;
  told.retryReason = undefined;
  if (isRetry) return;
  if (told.turnsBefore.push([mark, told.turns++]) > REMEMBERED) told.turnsBefore.shift();
  emit({ kind: 'prompt', text: typed });
}

function turnsBefore(told: Told, prompt: string): number | undefined {
  return told.turnsBefore.findLast(([key]) => key === prompt)?.[1];
}

function tellModel({ model, tokens, text, calls }: EntryOf<'model'>, told: Told, emit: Emit): void {
  if (model && model !== told.model) emit({ kind: 'model', model });
  told.model = model ?? told.model;
  told.compacted = false;
  if (tokens) emit({ kind: 'usage', tokens });
  if (text) emit({ kind: 'reply', text });
  for (const event of calls) emit(event);
}

/** The format marks no end of a turn: it is a reply without calls, after which the model does not go on by itself. */
function isFinal(entries: Entry[], index: number): boolean {
  const entry = entries[index];
  if (entry?.kind !== 'model' || !entry.text || entry.calls.length > 0) return false;
  for (let later = index + 1; later < entries.length; later++) {
    const next = entries[later];
    if (next?.kind === 'model') return false;
    if (next?.kind === 'notice' && (endsEarly(next) || next.text.startsWith(RETRY))) return false;
    if (next?.kind === 'user' && next.typed && !next.copy) return true;
  }
  return true;
}

function endsEarly({ level, text }: EntryOf<'notice'>): 'interrupted' | 'failed' | undefined {
  if (/^(?:Request cancelled|User cancelled the request)/.test(text)) return 'interrupted';
  return level === 'error' && text.includes('API Error') ? 'failed' : undefined;
}

function tellNotice(notice: EntryOf<'notice'>, told: Told, emit: Emit): void {
  const { text } = notice;
  const outcome = endsEarly(notice);
  if (outcome) emit({ kind: 'turn-end', outcome, ...(outcome === 'failed' && { error: text }) });
  if (text.startsWith(RETRY)) told.retryReason = markOf(text.slice(RETRY.length).trim());
  if (COMPRESSED.test(text) && !told.compacted) {
    told.compacted = true;
    emit({ kind: 'compaction', trigger: 'auto' });
  }
}

function tellRewind({ id }: EntryOf<'rewind'>, told: Told, emit: Emit): void {
  const keepTurns = turnsBefore(told, id);
  if (keepTurns === undefined || keepTurns >= told.turns) return;
  told.turns = keepTurns;
  emit({ kind: 'rewind', keepTurns });
}
