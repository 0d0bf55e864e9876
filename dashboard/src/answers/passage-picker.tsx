import { Button, Group, Radio, Stack, Text } from "@mantine/core";
import { useId, useState } from "react";
import { placeOf } from "../documents/passage";
import { FieldGroup } from "../forms/rows-field";
import { SearchBox } from "../ui/filters";
import { Loaded } from "../ui/loaded";
import { Markdown, Snippet } from "../ui/markdown";
import { Hint } from "../ui/primitives";
import { useContentSearch } from "./queries";
import { isChunk, type OfferedPassage } from "./values";

const HITS_AT_A_TIME = 5;

interface Props {
  /** What is searched for until the member types something else. */
  question: string;
  offered: OfferedPassage[];
  value: OfferedPassage | null;
  onChange: (passage: OfferedPassage) => void;
  error: string | false;
}

function distinct(passages: OfferedPassage[]): OfferedPassage[] {
  return passages.filter(
    ({ chunkId }, place) => passages.findIndex((it) => it.chunkId === chunkId) === place,
  );
}

export function PassagePicker({ question, offered, value, onChange, error }: Props) {
  const name = useId();
  const [typed, setTyped] = useState<string>();
  const [shown, setShown] = useState(HITS_AT_A_TIME);
  const words = typed ?? question;
  const search = useContentSearch(words);
  const hits = search.data?.hits.filter(isChunk) ?? [];
  const whole = (passage: OfferedPassage) =>
    hits.find(({ chunkId }) => chunkId === passage.chunkId) ?? passage;
  const listed = [...(typed === undefined ? offered.map(whole) : []), ...hits.slice(0, shown)];
  // The chosen passage stays in sight when a search does not find it.
  const isListed = listed.some(({ chunkId }) => chunkId === value?.chunkId);
  return (
    <FieldGroup
      label="Passage"
      description="Visitors get it whole, with its source. It follows edits to its page, and you are told of them."
      error={error}
    >
      {/* Enter would otherwise save the form. */}
      <Group onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}>
        <SearchBox label="Search your content" value={words} onChange={setTyped} />
      </Group>
      {distinct(value && !isListed ? [value, ...listed] : listed).map((passage) => (
        <Choice
          key={passage.chunkId}
          name={name}
          passage={passage}
          isChosen={passage.chunkId === value?.chunkId}
          onChoose={() => onChange(passage)}
        />
      ))}
      {words.trim() && (
        <Loaded query={search}>
          {() => !hits.length && <Text c="dimmed">Nothing was found in your content.</Text>}
        </Loaded>
      )}
      {hits.length > shown && (
        <Button variant="subtle" size="xs" onClick={() => setShown(shown + HITS_AT_A_TIME)}>
          Show more passages
        </Button>
      )}
    </FieldGroup>
  );
}

interface ChoiceProps {
  name: string;
  passage: OfferedPassage;
  isChosen: boolean;
  onChoose: () => void;
}

function Choice({ name, passage, isChosen, onChoose }: ChoiceProps) {
  const text = passage.text ?? passage.quote ?? "";
  return (
    // The radio button serves the keyboard. A click anywhere on the card chooses it too.
    <div
      className="choice passage-choice"
      data-checked={isChosen || undefined}
      onClick={() => isChosen || onChoose()}
    >
      <Radio
        name={name}
        size="xs"
        checked={isChosen}
        onChange={onChoose}
        label={
          <Text span fw={500} lh={1.15} display="block" className="verbatim">
            {[passage.title, placeOf(passage)].filter(Boolean).join(" › ")}
          </Text>
        }
      />
      <Stack gap={4} mt={6} pl={26}>
        {isChosen ? <Markdown>{text}</Markdown> : <Snippet lines={2}>{text}</Snippet>}
        {isChosen && !passage.text && <Hint>This is an excerpt of the passage.</Hint>}
      </Stack>
    </div>
  );
}
