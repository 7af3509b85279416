// Readers for JSON of unknown shape. A value of the wrong type reads as missing.
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The object in a settings file, which may have comments and trailing commas, or be blank. `fault` follows its name. */
export function parseJsonc(text: string): { values: JsonObject; fault?: string } {
  const errors: ParseError[] = [];
  // Most such files are plain JSON, which the built-in parser reads many times faster.
  const value: unknown = parseJson(text) ?? parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error)
    return value === undefined || isObject(value)
      ? { values: value ?? {} }
      : { values: {}, fault: 'is no JSON object' };
  const line = text.slice(0, error.offset).split('\n').length;
  return { values: {}, fault: `does not parse (${printParseErrorCode(error.error)} on line ${line})` };
}

/** One UTF-16 unit as JSON escapes it. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
