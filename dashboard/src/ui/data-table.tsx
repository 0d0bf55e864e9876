import {
  Button,
  Checkbox,
  Group,
  Paper,
  Table,
  Text,
  UnstyledButton,
  VisuallyHidden,
} from "@mantine/core";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { Loaded, type Query } from "./loaded";
import type { Selection } from "./url-state";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** Takes the width that the others leave, and wraps. By default the first column does. */
  grows?: boolean;
  /** Left out on narrow screens. */
  minor?: boolean;
  kind?: "number" | "actions";
  /** Makes its title a button. `direction` is set while the rows are sorted by this column. */
  sort?: { direction?: "ascending" | "descending"; onClick: () => void };
}

interface Props<Row> {
  label: string;
  columns: (Column<Row> | false)[];
  selection?: false | (Selection<Row> & { nameOf: (row: Row) => string });
}

export function DataTable<Row extends object>({
  label,
  rows,
  selection,
  ...props
}: Props<Row> & { rows: Row[] }) {
  const columns = props.columns.filter((column) => !!column);
  const growing = columns.find(({ grows }) => grows) ?? columns[0];
  const layout = ({ minor, kind }: Column<Row>) =>
    ({ visibleFrom: minor ? "md" : undefined, ta: kind && "right" }) as const;
  const ticked = new Set(selection ? selection.items : []);
  return (
    <Paper withBorder pos="relative" style={{ overflowX: "auto" }}>
      <Table aria-label={label} className="data-table" horizontalSpacing="md" verticalSpacing={10}>
        <Table.Thead>
          <Table.Tr>
            {selection && (
              <Table.Td pr={0}>
                <Checkbox
                  size="xs"
                  radius="sm"
                  aria-label="Select all"
                  checked={ticked.size === rows.length}
                  indeterminate={ticked.size > 0 && ticked.size < rows.length}
                  onChange={() => selection.set(ticked.size ? [] : rows)}
                />
              </Table.Td>
            )}
            {columns.map((column) => (
              <Table.Th key={column.title} aria-sort={column.sort?.direction} {...layout(column)}>
                <ColumnTitle column={column} />
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => (
            <Table.Tr
              key={"id" in row ? String(row.id) : index}
              data-selected={ticked.has(row) || undefined}
            >
              {selection && (
                <Table.Td pr={0}>
                  <Checkbox
                    size="xs"
                    radius="sm"
                    aria-label={`Select ${selection.nameOf(row)}`}
                    checked={ticked.has(row)}
                    onChange={() =>
                      selection.set(rows.filter((other) => ticked.has(other) !== (other === row)))
                    }
                  />
                </Table.Td>
              )}
              {columns.map((column) => (
                <Table.Td
                  key={column.title}
                  data-grows={column === growing || undefined}
                  {...layout(column)}
                >
                  {column.cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}

function ColumnTitle<Row>({ column: { title, kind, sort } }: { column: Column<Row> }) {
  if (kind === "actions") return <VisuallyHidden>{title}</VisuallyHidden>;
  if (!sort) return title;
  const Arrow = sort.direction === "ascending" ? ArrowUp : ArrowDown;
  return (
    <UnstyledButton className="sort-button" onClick={sort.onClick}>
      {title}
      <Arrow />
    </UnstyledButton>
  );
}

interface PagedProps<Row> {
  list: Query<Row[]> & {
    hasNextPage: boolean;
    isFetchingNextPage: boolean;
    fetchNextPage: () => unknown;
  };
  empty?: ReactNode;
}

/** A table of what `useList` returns, with its loading, empty and error states. */
export function PagedTable<Row extends object>(props: PagedProps<Row> & Props<Row>) {
  const { list, empty, ...table } = props;
  return <Paged {...{ list, empty }}>{(rows) => <DataTable rows={rows} {...table} />}</Paged>;
}

/** Like `PagedTable`, for a list that is no table. */
export function Paged<Row>({
  list,
  empty,
  children,
}: PagedProps<Row> & { children: (rows: Row[]) => ReactNode }) {
  return (
    <Loaded query={list}>
      {(rows) => (
        <>
          {rows.length ? children(rows) : empty}
          {list.hasNextPage && (
            <Button
              variant="default"
              mx="auto"
              loading={list.isFetchingNextPage}
              onClick={() => list.fetchNextPage()}
            >
              Show more
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}

/** What can be done to the ticked rows. It floats, so that ticking one does not move the others. */
export function SelectionBar<Row>({
  selection,
  children,
}: {
  selection: Selection<Row>;
  children: ReactNode;
}) {
  if (!selection.items.length) return null;
  return (
    <Paper
      role="group"
      aria-label="Selection"
      withBorder
      shadow="md"
      p="xs"
      pl="md"
      mx="auto"
      pos="sticky"
      bottom={16}
    >
      <Group gap="xs">
        <Text fw={500} mr="xs">
          {selection.items.length.toLocaleString()} selected
        </Text>
        {children}
      </Group>
    </Paper>
  );
}
