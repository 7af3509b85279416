import * as v from 'valibot';
import { UsageError } from '../../base/errors';
import { isObject } from '../../base/json';
import { clip, withThousands } from '../../base/text';
import { redactedStart } from '../../secrets/redact';
import type { ToolDefinition } from './definitions';

type Schema = ToolDefinition['input'];

/** The checked arguments, or an error that says how to mend the call. It never repeats a value. */
export function parseArguments<Input extends Schema>(schema: Input, given: unknown): v.InferOutput<Input> {
  const values = given ?? {};
  if (!isObject(values)) throw new UsageError(`The arguments must be an object. ${usageOf(schema)}`);
  // Models fill the arguments that they have no use for with null or a blank string.
  const filled = Object.entries(values).filter(
    ([, value]) => value !== null && (typeof value !== 'string' || value.trim() !== ''),
  );
  const parsed = v.safeParse(schema, Object.fromEntries(filled));
  if (parsed.success) return parsed.output;
  throw new UsageError([...parsed.issues.map(describeIssue), usageOf(schema)].join(' '));
}

function describeIssue({ type, expected, path, requirement }: v.BaseIssue<unknown>): string {
  const name = `"${clip(redactedStart(String(path?.[0].key), 200), 40)}"`;
  if (type === 'strict_object') return expected === 'never' ? `There is no argument ${name}.` : `${name} is missing.`;
  if (type === 'max_length') return `${name} is longer than ${withThousands(Number(requirement))} characters.`;
  return type === 'picklist' ? `${name} must be one of ${expected}.` : `${name} must be a ${expected}.`;
}

function usageOf({ entries }: Schema): string {
  const names = Object.entries(entries).map(([name, { type }]) => (type === 'optional' ? `${name} (optional)` : name));
  return `The arguments are: ${names.join(', ')}.`;
}
