import type { JsonObject, JsonValue } from "@bufbuild/protobuf";

export function isObject(value: JsonValue | undefined): value is JsonObject {
  return !!value && typeof value === "object" && !Array.isArray(value);
}

/**
 * Sorts an object's entries. A `Struct` or a map arrives in any order, and a form must be stable.
 */
export function sortedEntries<Value>(object: Record<string, Value>): [string, Value][] {
  return Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));
}

export function toText(value: JsonValue): string {
  const sorted = (_: string, inner: JsonValue) =>
    isObject(inner) ? Object.fromEntries(sortedEntries(inner)) : inner;
  return JSON.stringify(value, sorted, 2);
}

/** Parses a JSON object. Errors start with the field's name, so that the form shows them there. */
export function parseObject(field: string, text: string): JsonObject {
  let value: JsonValue;
  try {
    value = JSON.parse(text.trim() || "{}") as JsonValue;
  } catch (error) {
    const [, line] = /line (\d+)/.exec((error as Error).message) ?? [];
    const where = line ? `on line ${line}` : "in it";
    throw new Error(`${field} must be JSON. Check the quotes, commas and brackets ${where}.`);
  }
  if (!isObject(value)) throw new Error(`${field} must be a JSON object, in braces.`);
  return value;
}
