// @vitest-environment happy-dom
import { describe, expect, test } from "vitest";
import type { Opened } from "../src/embeds/views/contract.js";
import { Fields } from "../src/embeds/views/fields.js";
import { toCalendar } from "../src/embeds/views/full/calendar.js";
import { fileName } from "../src/embeds/views/full/downloads.js";
import { readSheet, toCsv, toToon } from "../src/embeds/views/full/sheet.js";
import { formatPeriod } from "../src/embeds/views/moments.js";
import { type Change, diffLines, MOST_EDITS } from "../src/embeds/views/versions/diff.js";
import { previewOf } from "../src/embeds/views/versions/previews.js";
import { randomNumbers } from "./answers.js";

describe("a comparison", () => {
  const without = (changes: Change[], kind: Change["kind"]) =>
    changes.filter((change) => change.kind !== kind).map(({ text }) => text);

  function longestCommon(one: string[], other: string[]): number {
    let above = Array<number>(other.length + 1).fill(0);
    for (const line of one) {
      const row = [0];
      for (const [at, theirs] of other.entries())
        row.push(line === theirs ? above[at]! + 1 : Math.max(above[at + 1]!, row[at]!));
      above = row;
    }
    return above.at(-1)!;
  }

  test("holds both texts, and keeps as many lines as can be kept", () => {
    for (let seed = 1; seed <= 2000; seed++) {
      const random = randomNumbers(seed);
      const lines = () =>
        Array.from({ length: random(25) }, () => "x".repeat(random(2 + (seed % 7))));
      const [before, after] = [lines(), lines()];

      const changes = diffLines(before, after);

      expect(without(changes, "added"), `seed ${seed}`).toEqual(before);
      expect(without(changes, "removed"), `seed ${seed}`).toEqual(after);
      const kept = changes.filter(({ kind }) => kind === "same");
      expect(kept, `seed ${seed}`).toHaveLength(longestCommon(before, after));
    }
  });

  test("of very different texts replaces all between their common ends", () => {
    const text = (word: string) => [
      "first",
      ...Array.from({ length: 4 * MOST_EDITS }, (_, at) => (at % 2 ? "both" : word)),
    ];

    const changes = diffLines(text("old"), text("new"));

    expect(without(changes, "added")).toEqual(text("old"));
    expect(without(changes, "removed")).toEqual(text("new"));
    expect(changes.filter(({ kind }) => kind === "same")).toHaveLength(2);
  });
});

describe("a sheet", () => {
  test.each([
    ["=1+1", "'=1+1"],
    [" @SUM(A1)", "' @SUM(A1)"],
    ["-2+3", "'-2+3"],
    ["+cmd|x", "'+cmd|x"],
    ["\tx", "'\tx"],
    ["＝1", "'＝1"],
    ["a;=1", "a;'=1"],
    ["-12.5", "-12.5"],
    ['5" pole, red', '5"" pole, red'],
  ])("writes %j to CSV as %j", (cell, written) => {
    expect(toCsv({ columns: [cell], rows: [[cell]] })).toBe(
      `\ufeff"${written}"\r\n"${written}"\r\n`,
    );
  });

  test("keeps cells that look like numbers or syntax, and headings that are alike", () => {
    const sheet = {
      columns: ["", "1", "1"],
      rows: [
        ["007", "true", 'a,"b"\n'],
        ["", "null", "1.50"],
      ],
    };

    expect(readSheet(toToon(sheet))).toEqual(sheet);
  });

  test("is refused if its short rows would be padded to millions of cells", () => {
    const columns = Array.from({ length: 256 }, () => "a");
    const rows = Array.from({ length: 4000 }, () => ["b"]);

    expect(() => readSheet(toToon({ columns, rows }))).toThrow("unreadable");
  });
});

describe("an event", () => {
  test.each([
    ["2026-06-12", "", "Fri, Jun 12, 2026"],
    ["2026-06-12T18:30", "2026-06-12T21:00:00", "Fri, Jun 12, 2026, 6:30 – 9:00 PM"],
    ["2026-06-12", "2026-06-11", "Fri, Jun 12, 2026 – Thu, Jun 11, 2026"],
    ["2026-02-30", "soon", "2026-02-30 – soon"],
  ])("from %j to %j is %j", (start, end, shown) => {
    expect(formatPeriod(start, end, "en").replace(/\s/g, " ")).toBe(shown);
  });

  test.each([
    ["2026-06-12", "2026-06-13", "DTSTART;VALUE=DATE:20260612\r\nDTEND;VALUE=DATE:20260614"],
    ["2026-06-12T18:30", "", "DTSTART:20260612T183000\r\nUID"],
    ["2026-06-12T18:30:00+0200", "", "DTSTART:20260612T163000Z\r\nUID"],
  ])("from %j to %j has a calendar file with %j", (start, end, times) => {
    expect(toCalendar(new Fields({ start, end }), "id", new Date())).toContain(times);
  });

  test("cannot add lines to its calendar file, or overfill one", () => {
    const name = `a;b\r\nATTENDEE:x ${"山".repeat(90)}`;

    const file = toCalendar(new Fields({ start: "2026-06-12", name }), "id", new Date()) ?? "";

    expect(file.replaceAll("\r\n ", "")).toContain(`a\\;b\\nATTENDEE:x ${"山".repeat(90)}\r\n`);
    for (const line of file.split("\r\n")) expect(new Blob([line]).size).toBeLessThanOrEqual(75);
  });
});

test.each([
  ["../a\\b\u202etxt.exe", "", ".. a b txt.exe"],
  ["main.PY", "py", "main.PY"],
  ["", "csv", "download.csv"],
])("the file of %j with the extension %j is %j", (title, extension, name) => {
  expect(fileName(title, extension)).toBe(name);
});

test.each([
  ["code", "1\n2\n3\n4\n5\n6\n7\n", { text: "1\n2\n3\n4\n5\n6", lines: 7 }],
  ["code", "😀".repeat(301), { text: "😀".repeat(300), lines: 1 }],
  [
    "document",
    "# Title\n\nA **b** [1]\n\n| c | d |\n|-|-|\n| e | f |",
    { text: "Title A b [1] c, d e, f" },
  ],
  [
    "sheet",
    toToon({ columns: ["x".repeat(61)], rows: [["1"], ["2"], ["3"], ["4"]] }),
    { columns: ["x".repeat(60)], rows: [["1"], ["2"], ["3"]], row_count: 4 },
  ],
])("an edited %s gets the preview that the server would give it", (type, content, preview) => {
  const embed: Partial<Opened> = { type, preview: { title: "Kept" } };

  expect(previewOf(embed as Opened, content)).toEqual({ title: "Kept", ...preview });
});
