import { toJsonSchema } from '@valibot/to-json-schema';
import { asObject, type JsonObject } from '../../base/json';
import type { ToolDefinition } from './definitions';

/** Without `$schema`, which some models' APIs refuse. */
export function inputSchemaOf({ input }: ToolDefinition): JsonObject & { type: 'object' } {
  const { properties, required } = toJsonSchema(input);
  return { type: 'object', properties: asObject(properties), required, additionalProperties: false };
}
