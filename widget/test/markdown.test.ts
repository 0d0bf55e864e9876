// @vitest-environment happy-dom
import { describe, expect, test } from "vitest";
import { element } from "../src/dom.js";
import { renderMarkdown } from "../src/markdown/render.js";
import { MarkdownStream } from "../src/markdown/stream.js";

const marker = (number: number) => (number <= 2 ? element("sup", {}, String(number)) : undefined);
const render = (markdown: string) => element("div", {}, ...renderMarkdown(markdown, marker));

describe("formatting", () => {
  test.each([
    ["**a** *b* ~~c~~ `d`", "<p><strong>a</strong> <em>b</em> <del>c</del> <code>d</code></p>"],
    ["- a\n  - b", "<ul><li>a<ul><li>b</li></ul></li></ul>"],
    ["3. a\n4. b", '<ol start="3"><li>a</li><li>b</li></ol>'],
    ["# Title", '<p class="heading">Title</p>'],
    ["\\*a\\* snake_case_name", "<p>*a* snake_case_name</p>"],
  ])("%j", (markdown, html) => {
    expect(render(markdown).innerHTML).toBe(html);
  });

  test("a table keeps its cells and their alignment", () => {
    const table = render("| Plan | Price |\n|---|--:|\n| Pro | 9 \\| 90 |");
    const cells = [...table.querySelectorAll("th, td")];
    expect(cells.map((cell) => cell.textContent)).toEqual(["Plan", "Price", "Pro", "9 | 90"]);
    expect(cells[3]?.className).toBe("right");
  });

  test("character references become their characters", () => {
    expect(render("Q&amp;A &lt;b&gt; &#233;").textContent).toBe("Q&A <b> é");
  });

  test("code keeps its characters", () => {
    expect(render("```\na <b> &amp; \\*\n```").textContent).toBe("a <b> &amp; \\*");
  });
});

describe("untrusted text", () => {
  test.each([
    "<img src=x onerror=alert(1)>",
    "<script>alert(1)</script>",
    "a <!-- b --> <pre>c & d</pre>",
    "![logo](/logo.png)",
    "[click](javascript:alert(1))",
    "[click](JaVaScRiPt:alert(1))",
    "[click](java&#115;cript:alert(1))",
    "[click](data:text/html,x)",
    "[click](//example.com)",
    "[click](/account/delete)",
    "<javascript:alert(1)>",
  ])("%j is shown as it was written", (markdown) => {
    const rendered = render(markdown);
    expect(rendered.querySelectorAll(":not(p)")).toHaveLength(0);
    expect(rendered.textContent).toBe(markdown);
  });

  test.each(["https://example.com/a?b=1&c=2", "http://example.com", "mailto:help@example.com"])(
    "%s is a link that cannot reach its opener",
    (address) => {
      const link = render(`[here](${address})`).querySelector("a");
      expect(link?.getAttribute("href")).toBe(address);
      expect(link?.rel).toContain("noopener");
    },
  );
});

describe("citation markers", () => {
  test.each([
    ["Yes [1][2].", ["1", "2"]],
    ["- **a [1]**\n\n[2]", ["1", "2"]],
    ["| a |\n|---|\n| b [2] |\n\n[1]", ["2", "1"]],
    ["`list[1]`\n\n```\nlist[2]\n```", []],
    ["list\\[1\\]", []],
    ["Yes [1]\n\n[1]: /elsewhere", ["1", "1"]],
  ])("in %j", (markdown, numbers) => {
    expect([...render(markdown).querySelectorAll("sup")].map((sup) => sup.textContent)).toEqual(
      numbers,
    );
  });

  test("a number without a source stays text", () => {
    expect(render("Yes [7]").innerHTML).toBe("<p>Yes [7]</p>");
  });
});

describe("streaming", () => {
  test("every prefix renders as it would at once", () => {
    const answer =
      "A **b** [1]\n\n1. c\n2. d\n\n| e |\n|---|\n| f |\n\n```\ng\n```\n\n[h](https://example.com)";
    const stream = new MarkdownStream(marker);
    for (let length = 1; length <= answer.length; length++) {
      stream.update(answer.slice(0, length));
      expect(stream.element.innerHTML).toBe(render(answer.slice(0, length)).innerHTML);
    }
  });

  test("finished blocks keep their nodes", () => {
    const stream = new MarkdownStream(marker);
    stream.update("First.\n\nSec");
    const first = stream.element.firstChild;
    stream.update("First.\n\nSecond.");
    expect(stream.element.firstChild).toBe(first);
  });
});
