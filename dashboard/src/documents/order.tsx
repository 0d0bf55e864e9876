import { Box } from "@mantine/core";
import { Filter } from "../ui/filters";
import { useUrlState } from "../ui/url-state";

const NEWEST_FIRST = "create_time desc";
const ORDERS: Record<string, string> = {
  [NEWEST_FIRST]: "Newest first",
  create_time: "Oldest first",
  title: "Title, A to Z",
  "title desc": "Title, Z to A",
  "citation_count desc": "Most cited",
  citation_count: "Least cited",
  "chunk_count desc": "Most passages",
  chunk_count: "Fewest passages",
  "verify_time desc": "Verified lately",
  verify_time: "Verified long ago",
};

/** The list's order, which is kept in the URL. `sortBy` gives a column its `sort`. */
export function useDocumentOrder() {
  const [{ sort }, update] = useUrlState("sort");
  const orderBy = Object.hasOwn(ORDERS, sort) ? sort : NEWEST_FIRST;
  const setOrder = (order: string) => update({ sort: order === NEWEST_FIRST ? "" : order });
  const sortBy = (field: string) => {
    const descending = `${field} desc`;
    const [first, second] = field === "title" ? [field, descending] : [descending, field];
    const direction = ({ [field]: "ascending", [descending]: "descending" } as const)[orderBy];
    return { direction, onClick: () => setOrder(orderBy === first ? second : first) };
  };
  return { orderBy, setOrder, sortBy };
}

/** For narrow screens, which leave out most of the columns. */
export function OrderChoice() {
  const { orderBy, setOrder } = useDocumentOrder();
  return (
    <Box hiddenFrom="md" display="contents">
      <Filter label="Order" choices={ORDERS} value={orderBy} onChange={setOrder} />
    </Box>
  );
}
