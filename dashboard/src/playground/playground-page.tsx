import { Role } from "@citewell/client/conversation_pb";
import type { SearchResponse } from "@citewell/client/ingest_service_pb";
import type { Trace } from "@citewell/client/trace_pb";
import { skipToken, useQuery } from "@connectrpc/connect-query";
import { Button, Group, Stack, TextInput } from "@mantine/core";
import { Search, SearchX } from "lucide-react";
import { isChunk } from "../answers/values";
import { Ingest } from "../api/clients";
import { PassageCard } from "../documents/passage";
import { useTagChoices } from "../documents/tags";
import { useProject } from "../shell/context";
import { TraceView } from "../trace/trace-view";
import { Filter, TabbedView } from "../ui/filters";
import { Loaded } from "../ui/loaded";
import { Empty } from "../ui/notices";
import { Page } from "../ui/page";
import { useUrlState } from "../ui/url-state";
import { Verdict } from "./verdict";

const MOST_HITS = 50;
const HITS_SHOWN = 10;

export default function PlaygroundPage() {
  const projectId = useProject().id;
  const tags = useTagChoices();
  const [{ q, after, tag }, update] = useUrlState("q", "after", "tag");
  const request = {
    projectId,
    query: q,
    history: after ? [{ role: Role.USER, text: after }] : [],
    tagIds: tag ? [tag] : [],
    limit: MOST_HITS,
    includeTrace: true,
  };
  const query = useQuery(Ingest.search, q ? request : skipToken, { refetchOnWindowFocus: false });
  const search = (form: HTMLFormElement) => {
    const typed = Object.fromEntries(new FormData(form)) as { q: string; after: string };
    if (q && typed.q === q && typed.after === after) void query.refetch();
    else update(typed);
  };
  return (
    <Page
      title="Playground"
      description="See what a question finds. Nothing is stored, and no gap is recorded."
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          search(event.currentTarget);
        }}
      >
        <Group gap="xs" align="flex-end">
          <TextInput
            key={`q ${q}`}
            name="q"
            label="Question"
            defaultValue={q}
            flex="3 1 260px"
            leftSection={<Search />}
            autoFocus
          />
          <TextInput
            key={`after ${after}`}
            name="after"
            label="Asked before it"
            placeholder="Optional, to try a follow-up"
            defaultValue={after}
            flex="2 1 200px"
          />
          {Object.keys(tags).length > 0 && (
            <Filter
              label="Tag"
              choices={{ "": "All documents", ...tags }}
              value={tag}
              onChange={(tag) => update({ tag })}
            />
          )}
          <Button type="submit" loading={query.isFetching}>
            Search
          </Button>
        </Group>
      </form>
      {q ? (
        <Loaded query={query}>
          {(found) => (
            <>
              <Verdict found={found} question={q} earlierQuestion={after} />
              <Results found={found} question={q} />
            </>
          )}
        </Loaded>
      ) : (
        <Empty icon={Search} title="Ask as a visitor would">
          You will see the passages that the assistant would work from, and whether it would answer.
        </Empty>
      )}
    </Page>
  );
}

/** Adds the hits' texts to a search's trace, which has only the passages' ids. */
function withTexts(trace: Trace, { hits }: SearchResponse): Trace {
  const passages = trace.passages.map((passage) => {
    const title = hits.find(({ documentId }) => documentId === passage.documentId)?.title;
    const text = hits.find(({ chunkId }) => chunkId === passage.chunkId)?.text;
    return {
      ...passage,
      title: title ?? "Another document",
      text: text ?? `Not among the best ${MOST_HITS}.`,
    };
  });
  return { ...trace, passages };
}

function Results({ found, question }: { found: SearchResponse; question: string }) {
  const [{ view }, update] = useUrlState("view");
  const { hits, trace } = found;
  const passages = hits.filter(isChunk);
  if (!passages.length || !trace)
    return (
      !trace?.curatedAnswerId && (
        <Empty icon={SearchX} title="Nothing was found">
          No ready, enabled document could be searched.
        </Empty>
      )
    );
  return (
    <TabbedView
      label="Results"
      choices={{ passages: "Passages", trace: "How they were found" }}
      value={view === "trace" ? view : "passages"}
      onChange={(view) => update({ view })}
    >
      {view === "trace" ? (
        <TraceView trace={withTexts(trace, found)} question={question} />
      ) : (
        <Stack gap="sm">
          {passages.slice(0, HITS_SHOWN).map((hit) => (
            <PassageCard
              key={hit.chunkId}
              passage={hit}
              text={hit.text}
              aside={`Score ${hit.score.toFixed(2)}`}
            />
          ))}
        </Stack>
      )}
    </TabbedView>
  );
}
