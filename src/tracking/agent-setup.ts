import { dirname, sep } from 'node:path';
import { parse, type ParseError } from 'jsonc-parser';
import type { AgentSetup } from '../agents/agent';
import { readTextIfPresent } from '../storage/read-text';
import { describeError } from '../text/errors';
import { asObject, type JsonObject } from '../text/json';
import type { TrackedSession } from './tracked';

/**
 * The agent's own settings that move its window. A transcript that lies in no home of the agent's came from
 * elsewhere, and has none. `env` is the agent's environment.
 */
export function readAgentSetup(
  { agent, file, session }: TrackedSession,
  env: Record<string, string | undefined>,
): { setup: AgentSetup; problems: string[] } {
  const problems: string[] = [];
  const steps = file.split(sep);
  const layout = agent.locator.layouts.find((patterns) =>
    patterns.every((pattern, index) => pattern.test(steps.at(index - patterns.length) ?? '')),
  );
  if (!layout || !agent.windows.readSetup) return { setup: {}, problems };
  const home = layout.reduce((path) => dirname(path), file);
  const text = (path: string): string | undefined => {
    try {
      return readTextIfPresent(path);
    } catch (error) {
      problems.push(`${describeError(error)} The context figure goes without these settings.`);
      return undefined;
    }
  };
  const onFault = (path: string): void =>
    void problems.push(`${path} does not parse. The context figure goes without it.`);
  const json = (path: string): JsonObject => {
    const errors: ParseError[] = [];
    const value: unknown = parse(text(path) ?? '', errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors.length === 0) return asObject(value);
    onFault(path);
    return {};
  };
  return { setup: agent.windows.readSetup({ home, cwd: session.cwd, env, text, json, onFault }), problems };
}
