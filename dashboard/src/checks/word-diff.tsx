import "./word-diff.css";
import { Text, VisuallyHidden } from "@mantine/core";
import { diffWords } from "diff";

// It finds the words of any script, also of those that are written without spaces.
const intlSegmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export function WordDiff({ before, after }: { before: string; after: string }) {
  return (
    <Text className="word-diff verbatim" lh={1.7}>
      {diffWords(before, after, { intlSegmenter }).map(({ value, added, removed }, index) => {
        if (!added && !removed) return value;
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
