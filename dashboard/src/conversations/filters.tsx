import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { Rating } from "@citewell/client/conversation_pb";
import { Group } from "@mantine/core";
import { useProject } from "../shell/context";
import { startOf } from "../ui/days";
import { DayFilter, Filter, SearchBox } from "../ui/filters";
import { useUrlFilters, yesOrNo } from "../ui/url-state";

const RATINGS: Record<string, Rating> = { up: Rating.UP, down: Rating.DOWN };
const OUTCOMES: Record<string, { refused?: boolean; notSure?: boolean }> = {
  replied: { refused: false, notSure: false },
  "not-sure": { notSure: true },
  refused: { refused: true },
};

/** Reads the filters from the URL, and converts them for the list's and the export's requests. */
export function useConversationFilters() {
  const { values, ...filters } = useUrlFilters("q", "outcome", "rating", "test", "from", "to");
  const [start, end] = [startOf(values.from), startOf(values.to, 1)];
  const request = {
    projectId: useProject().id,
    query: values.q,
    matchPrefixes: true,
    ...OUTCOMES[values.outcome],
    test: yesOrNo(values.test),
    rating: RATINGS[values.rating],
    startTime: start && timestampFromDate(start),
    endTime: end && timestampFromDate(end),
  };
  // Links carry the filters, so that a transcript knows its neighbours and its way back.
  const search = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));
  return { ...filters, request, search: search && `?${search}` };
}

export function ConversationFilters() {
  const { bind } = useConversationFilters();
  return (
    <Group gap="xs">
      <SearchBox label="Search by words or id" {...bind("q")} />
      <Filter
        label="Outcome"
        choices={{
          "": "Any outcome",
          "not-sure": "Not sure",
          refused: "Refused",
          replied: "Neither of those",
        }}
        {...bind("outcome")}
      />
      <Filter
        label="Rating"
        choices={{ "": "Any rating", up: "Helpful", down: "Not helpful" }}
        {...bind("rating")}
      />
      <Filter
        label="Asked by"
        choices={{ "": "Anyone", no: "Visitors only", yes: "Tests only" }}
        {...bind("test")}
      />
      <Group gap="xs">
        <DayFilter label="From" {...bind("from")} />
        <DayFilter label="To" {...bind("to")} />
      </Group>
    </Group>
  );
}
