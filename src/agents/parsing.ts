// What several parsers share: small saved state, the texts of messages, turns and patches.
import { asArray, asObject, asString, type JsonObject } from '../base/json';
import type { Emit, Failure, Todo, ToolAction, TurnOutcome } from './events';

const FILE_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/gm;
const CHANGES: Record<string, Edit['change']> = { 'Add File': 'create', 'Delete File': 'delete' };

type Edit = Extract<ToolAction, { type: 'edit' }>;
type TurnState = { emit: Emit; marks: { working: boolean } };

/** A map that forgets its oldest entries, so that a parser's saved state stays small. */
export class Recent<Value> extends Map<string, Value> {
  /** `saved` is what `entries` gave earlier; an entry that `revive` refuses is dropped. */
  constructor(
    private readonly capacity: number,
    saved: unknown,
    revive: (value: unknown) => Value | undefined,
  ) {
    super();
    for (const entry of asArray(saved)) {
      const [key, stored] = asArray(entry);
      const value = revive(stored);
      if (typeof key === 'string' && value !== undefined) this.set(key, value);
    }
  }

  override set(key: string, value: Value): this {
    super.set(key, value);
    if (this.size > this.capacity) this.delete(this.keys().next().value ?? key);
    return this;
  }

  take(key: string): Value | undefined {
    const value = this.get(key);
    this.delete(key);
    return value;
  }
}

/** `defaults`, with each field that `saved` holds in the same type. */
export function withSaved<Fields extends object>(defaults: Fields, saved: unknown): Fields {
  const stored = asObject(saved);
  const kept = Object.entries(defaults).filter(([key, value]) => typeof stored[key] === typeof value);
  return { ...defaults, ...Object.fromEntries(kept.map(([key]) => [key, stored[key]])) };
}

/** A parser's marks and the entries of each of its `Recent` maps, under the same names. */
export function savedState(state: { marks: object }): JsonObject {
  const maps = Object.entries(state).filter((entry): entry is [string, Recent<unknown>] => entry[1] instanceof Recent);
  return { marks: { ...state.marks }, ...Object.fromEntries(maps.map(([name, map]) => [name, [...map]])) };
}

export const objectsIn = (list: unknown): JsonObject[] => asArray(list).map(asObject);

/** The words that several agents' todo tools share. */
export const COMMON_TODO_STATUSES = new Map<unknown, Todo['status']>([
  ['pending', 'pending'],
  ['in_progress', 'in-progress'],
  ['completed', 'done'],
  ['cancelled', 'dropped'],
]);

/** A whole todo list, numbered from 1. A status that `statuses` lacks is pending. */
export function todoList(items: unknown, textField: string, statuses: Map<unknown, Todo['status']>): Todo[] {
  return objectsIn(items).map((item, index) => ({
    id: String(index + 1),
    text: asString(item[textField]) ?? '',
    status: statuses.get(item.status) ?? 'pending',
  }));
}

/** Ends the turn once, however many records say that it ended. */
export function endTurn({ marks, emit }: TurnState, outcome: TurnOutcome, failure?: Failure): void {
  if (!marks.working) return;
  marks.working = false;
  emit({ kind: 'turn-end', outcome, ...failure });
}

/** Stands for the prompt that a client writes when the user approves a plan. The plan is not the user's words. */
export function planPrompt(plan: string): string {
  const [title = ''] = plan.trim().split('\n', 1);
  return `Implement the following plan: ${title.replace(/^#+ /, '')}`;
}

/** The texts of a message's content, which is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return asArray(content)
    .map((block) => asString(asObject(block).text))
    .filter((text) => text !== undefined);
}

export function textOf(content: unknown): string {
  return typeof content === 'string' ? content : textsOf(content).join('\n');
}

/** What stands between the first `<name>` and its closing tag. */
export function tagged(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = start === -1 ? -1 : text.indexOf(`</${name}>`, start);
  return end === -1 ? undefined : text.slice(start + name.length + 2, end).trim();
}

/** `text` without the client's elements before and after it, where `opening` (anchored) captures an element's name. */
export function withoutWrappers(text: string, opening: RegExp): string {
  let rest = text.trim();
  for (let name = opening.exec(rest)?.[1]; name; name = opening.exec(rest)?.[1]) {
    const end = rest.indexOf(`</${name}>`);
    if (end === -1) break;
    rest = rest.slice(end + name.length + 3).trimStart();
  }
  for (let name; (name = /<\/([\w-]+)>$/.exec(rest.slice(-60))?.[1]);) {
    // The client starts a line with its element. One inside a sentence is the user's own example.
    const start = rest.lastIndexOf(`\n<${name}`);
    if (start === -1 || !opening.test(rest.slice(start + 1, start + 100))) break;
    rest = rest.slice(0, start).trimEnd();
  }
  return rest;
}

/** The edit that an `apply_patch` text makes. A moved file is named twice; `change` is set when all files share it. */
export function patchEdit(patch: string): Edit {
  const headers = [...patch.matchAll(FILE_HEADER)];
  const paths = [...new Set(headers.map(([, , path = '']) => path.trim()))].filter(Boolean);
  const [change, other] = new Set(headers.map(([, verb = '']) => CHANGES[verb] ?? 'update'));
  return change && !other ? { type: 'edit', paths, change } : { type: 'edit', paths };
}

/** As much of a patch as `patchEdit` reads. */
export function patchHeaders(patch: string): string {
  // The blank line makes the result a copy; one header alone would be a slice that keeps the patch in memory.
  return [...(patch.match(FILE_HEADER) ?? []), ''].join('\n');
}
