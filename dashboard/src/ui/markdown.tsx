import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { Hint, OutsideLink } from "./primitives";

// Content's headings are no part of the page's outline.
const Heading: Components["h1"] = ({ children }) => (
  <p>
    <b>{children}</b>
  </p>
);

const COMPONENTS: Components = {
  a: ({ href, children }) => <OutsideLink href={href}>{children}</OutsideLink>,
  img: ({ alt }) => alt,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, Heading])),
};

const SNIPPET_CHARACTERS = 600;

/** The start of some Markdown as a hint of plain text. */
export function Snippet({ children, lines }: { children: string; lines: number }) {
  return (
    <Hint lines={lines}>
      <span style={{ whiteSpace: "normal" }}>
        <ReactMarkdown allowedElements={[]} unwrapDisallowed>
          {children.slice(0, SNIPPET_CHARACTERS)}
        </ReactMarkdown>
      </span>
    </Hint>
  );
}

/** Renders Markdown as elements. HTML tags stay text, and no picture is fetched. */
export function Markdown({ children }: { children: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {children}
      </ReactMarkdown>
    </div>
  );
}
