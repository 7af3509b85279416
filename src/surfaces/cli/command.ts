import type { Call } from './call';

export interface Option {
  help: string;
  /** The value's name in the help. An option without one is a flag. */
  value?: string;
  repeats?: true;
}

export type Run = (call: Call) => Promise<number | void> | number | void;

export interface Command {
  /** One or two words: `status`, `handoff write`. */
  name: string;
  summary: string;
  /** Positional arguments as the help shows them: `FILE` is needed, `[FILE]` is not, `WORD…` takes the rest. */
  arguments?: string[];
  options?: Record<string, Option>;
  /** Loaded on use, so that no command pays for another's libraries. It returns the exit code, 0 if none. */
  load(): Promise<Run>;
}

export const JSON_OPTION: Record<string, Option> = { json: { help: 'Print JSON' } };

export const SESSION_OPTIONS: Record<string, Option> = {
  session: { value: 'ID', help: 'The session, by its id or the start of it' },
  transcript: { value: 'FILE', help: 'The session, by its transcript' },
};
