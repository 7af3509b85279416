// The actions that agents call as tools. The MCP server and the editor both serve them from here.
import { describeError, SurfError, UsageError } from '../base/errors';
import { logFault } from '../base/home';
import { isObject, type JsonObject } from '../base/json';
import { clip, plainText, withThousands } from '../base/text';
import type { SessionView } from '../health/session-view';
import { redact, redactedStart } from '../secrets/redact';
import { runAction, type Invocation, type ToolArgument } from './action';
import { callingSession, type CallerContext } from './calling-session';
import { reportText } from './report';
import { ACTIONS } from './table';

export interface ToolAnswer {
  text: string;
  isError: boolean;
}

export type ToolContext = CallerContext & Omit<Invocation, 'surface' | 'findSession'>;

type ToolArguments = Record<string, ToolArgument>;

const LONGEST_ARGUMENT = 2000;
const LONGEST_ANSWER = 12_000;
const SESSION_ARGUMENT: ToolArgument = { description: 'Omit it, unless an answer asks for it', maxLength: 200 };

export const TOOLS = ACTIONS.flatMap((action) => {
  if (!action.tool) return [];
  const input = {
    ...action.tool.input,
    ...('session' in action.input && { session: SESSION_ARGUMENT }),
  } as ToolArguments;
  return [{ ...action.tool, input, action }];
});

/** Never throws: a failure is an answer that names its cause. */
export async function runTool(name: string, given: unknown, context: ToolContext): Promise<ToolAnswer> {
  try {
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool) throw new UsageError(`There is no such tool. There are: ${TOOLS.map((each) => each.name).join(', ')}.`);
    const input = parseArguments(tool.input, given);
    const findSession = (): Promise<SessionView> => callingSession(context, name, input.session);
    const { report, view } = await runAction(tool.action, input, { ...context, surface: 'tool', findSession });
    const text = [reportText(report, true), ...(report.warnings ?? [])].join('\n');
    // An answer always says which session it is about.
    return {
      text: fitted(!view || text.includes(view.id) ? text : `${view.agentName} ${view.id}\n${text}`),
      isError: false,
    };
  } catch (error) {
    if (!(error instanceof SurfError)) logFault(name, (error instanceof Error && error.stack) || describeError(error));
    return { text: fitted(redact(describeError(error))), isError: true };
  }
}

/** The JSON Schema of a tool's input. It has no `$schema`, which some models' APIs refuse. */
export function inputSchemaOf(input: ToolArguments): JsonObject & { type: 'object' } {
  const properties = Object.entries(input).map(([name, { choices, maxLength = LONGEST_ARGUMENT, description }]) => [
    name,
    choices ? { enum: choices, type: 'string' } : { type: 'string', maxLength, description },
  ]);
  const required = Object.keys(input).filter((name) => input[name]?.required);
  return { type: 'object', properties: Object.fromEntries(properties), required, additionalProperties: false };
}

/** The checked arguments, or an error that says how to mend the call. It never repeats a value. */
export function parseArguments(input: ToolArguments, given: unknown): Record<string, string> {
  const names = Object.entries(input).map(([name, { required }]) => (required ? name : `${name} (optional)`));
  const usage = `The arguments are: ${names.join(', ')}.`;
  const values = given ?? {};
  if (!isObject(values)) throw new UsageError(`The arguments must be an object. ${usage}`);
  // Models fill the arguments that they have no use for with null or a blank string.
  const filled = new Map(
    Object.entries(values).filter(([, value]) => value !== null && (typeof value !== 'string' || value.trim() !== '')),
  );
  const faults = Object.entries(input).flatMap(([name, argument]) => {
    const fault = faultInArgument(argument, filled.get(name));
    return fault === undefined ? [] : `"${name}" ${fault}.`;
  });
  const unknown = [...filled.keys()].find((name) => !Object.hasOwn(input, name));
  if (unknown !== undefined) faults.push(`There is no argument "${clip(redactedStart(unknown, 200), 40)}".`);
  if (faults.length > 0) throw new UsageError([...faults, usage].join(' '));
  return Object.fromEntries([...filled].flatMap(([name, value]) => (typeof value === 'string' ? [[name, value]] : [])));
}

function faultInArgument(
  { required, choices, maxLength = LONGEST_ARGUMENT }: ToolArgument,
  value: unknown,
): string | undefined {
  if (value === undefined) return required && 'is missing';
  if (choices && !choices.some((choice) => choice === value)) return `must be one of ("${choices.join('" | "')}")`;
  if (typeof value !== 'string') return 'must be a string';
  return value.length > maxLength ? `is longer than ${withThousands(maxLength)} characters` : undefined;
}

function fitted(answer: string): string {
  const text = plainText(answer);
  if (text.length <= LONGEST_ANSWER) return text;
  return `${clip(text, LONGEST_ANSWER)}\n[Cut at ${withThousands(LONGEST_ANSWER)} characters. Read the rest in the files that it names.]`;
}
