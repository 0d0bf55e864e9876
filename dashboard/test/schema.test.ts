import type { JsonObject } from "@bufbuild/protobuf";
import { describe, expect, it } from "vitest";
import { argumentsFrom, asList, parametersIn, schemaOf } from "../src/skills/schema";

describe("a schema as a list", () => {
  it("is the same whatever the order of its keys", () => {
    const list = [
      { name: "number", type: "integer", description: "The order's.", required: true },
      { name: "zone", type: "string", description: "", required: true },
      { name: "__proto__", type: "boolean", description: "", required: false },
    ];
    expect(asList(schemaOf(list.toReversed()))).toEqual(list);
    expect(asList({ type: "object", required: [] })).toEqual([]);
  });

  it.each<JsonObject>([
    { properties: { size: { type: "string", enum: ["s", "m"] } } },
    { properties: { tags: { type: "array" } } },
    { properties: { any: true } },
    { properties: [] },
    { required: ["undeclared"] },
    { additionalProperties: false },
    { type: "array" },
  ])("is refused where it would lose something: %j", (schema) => {
    expect(asList({ type: "object", ...schema })).toBeUndefined();
  });
});

it("gives typed arguments their schema's types, and leaves out the empty ones", () => {
  const types = { code: "string", count: "integer", size: "number", tags: "array", no: "string" };
  const properties = Object.entries(types).map(([name, type]) => [name, { type }] as const);
  const typed = { code: "007", count: "0", size: "big", tags: '["a"]', no: "", gone: "1" };
  const parameters = parametersIn({ properties: Object.fromEntries(properties) });
  expect(argumentsFrom(parameters, new Map(Object.entries(typed)))).toEqual({
    code: "007",
    count: 0,
    size: "big",
    tags: ["a"],
  });
});
