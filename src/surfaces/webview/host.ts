import * as v from 'valibot';
import { asObject } from '../../base/json';
import type { FromPage } from '../../timeline/messages';

interface Host {
  postMessage(message: FromPage): void;
  /** What a page keeps while its tab is hidden and the page itself is gone, and through a reload. */
  getState(): unknown;
  setState(state: unknown): void;
}

declare function acquireVsCodeApi(): Host;

export const HOST = acquireVsCodeApi();

export function keep(changes: object): void {
  HOST.setState({ ...asObject(HOST.getState()), ...changes });
}

export function kept(name: string): unknown {
  return asObject(HOST.getState())[name];
}

/** Hears the editor's messages that fit `schema`, and asks it for the first. */
export function listen<Message>(schema: v.GenericSchema<unknown, Message>, hear: (message: Message) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<unknown>) => {
    const parsed = v.safeParse(schema, data);
    if (parsed.success) hear(parsed.output);
  });
  HOST.postMessage({ type: 'ready' });
}
