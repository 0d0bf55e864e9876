import { expect, test } from "vitest";
import { fromJson, fromToon, tableOf, textOf } from "../src/conversations/embeds/fields";

test("a sheet's cells go by position", () => {
  const sheet = fromToon('columns[2]: "2031",Plan\nrows[1]{c2,c1}:\n  Pro,49');
  expect(tableOf(sheet)).toEqual({ head: ["2031", "Plan"], body: [["49", "Pro"]] });
});

test("what a visitor wrote in another shape shows as nothing", () => {
  expect([fromJson("{"), fromJson("null"), fromToon("rows[9]: 1")]).toEqual([{}, {}, {}]);
  expect(textOf({ toString: 1 })).toBe("");
  expect(tableOf({ columns: [{}], rows: [null, 3] })).toEqual({ head: [""], body: [[""], [""]] });
});
