import "./word-diff.css";
import { Text, VisuallyHidden } from "@mantine/core";
import { diffWords } from "diff";

// It finds the words of any script, also of those that are written without spaces.
const intlSegmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** How many characters of unchanged text a brief difference keeps on each side of a change. */
const CONTEXT = 60;

interface Props {
  before: string;
  after: string;
  /** Leaves out the unchanged text that is far from any change. */
  brief?: boolean;
}

/** Keeps the ends of some unchanged text that touch a change, cut between words. */
function shortened(text: string, isFirst: boolean, isLast: boolean): string {
  const words = Array.from(intlSegmenter.segment(text));
  const from = isFirst ? 0 : words.find(({ index }) => index >= CONTEXT)?.index;
  const to = isLast
    ? text.length
    : words.findLast(({ index }) => index <= text.length - CONTEXT)?.index;
  if (from === undefined || to === undefined || to - from < CONTEXT) return text;
  return [text.slice(0, from).trimEnd(), "…", text.slice(to).trimStart()].filter(Boolean).join(" ");
}

export function WordDiff({ before, after, brief }: Props) {
  const parts = diffWords(before, after, { intlSegmenter });
  const shortens = brief && parts.length > 1;
  return (
    <Text className="word-diff verbatim" lh={1.7}>
      {parts.map(({ value, added, removed }, index) => {
        if (!added && !removed)
          return shortens ? shortened(value, index === 0, index === parts.length - 1) : value;
        const Mark = added ? "ins" : "del";
        // Most screen readers do not announce these elements.
        return (
          <Mark key={index}>
            <VisuallyHidden>{added ? "[added: " : "[removed: "}</VisuallyHidden>
            {value}
            <VisuallyHidden>]</VisuallyHidden>
          </Mark>
        );
      })}
    </Text>
  );
}
