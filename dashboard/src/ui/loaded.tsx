import { ErrorReason } from "@citewell/client/errors_pb";
import { Button, Skeleton, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { messageOf, reasonOf } from "../api/errors";
import { Problem } from "./notices";
import { Page } from "./page";

export interface Query<Data> {
  data: Data | undefined;
  error: unknown;
  isFetching: boolean;
  refetch: () => unknown;
}

interface Props<Data> {
  query: Query<Data>;
  children: (data: Data) => ReactNode;
}

const TITLES: Partial<Record<ErrorReason, string>> = {
  [ErrorReason.NOT_FOUND]: "This does not exist, or was deleted",
  [ErrorReason.PERMISSION_DENIED]: "Your role does not allow this",
};

const NOT_FOUND_ADVICE = "The link may also be incomplete, or belong to another organisation.";

/** A query's loading and error states. If a later read fails, what was shown stays, forms included. */
export function Loaded<Data>({ query, children }: Props<Data>) {
  if (query.data === undefined && !query.error)
    return (
      <Stack role="status" aria-label="Loading" gap="xs">
        {[100, 100, 60].map((width, index) => (
          <Skeleton key={index} h={36} w={`${width}%`} opacity={0.5} />
        ))}
      </Stack>
    );
  return (
    <>
      {!!query.error && <Failure query={query} />}
      {query.data !== undefined && children(query.data)}
    </>
  );
}

/** Like `Loaded`, for a page whose title comes from the query. It shows `title` meanwhile. */
export function LoadedPage<Data>({ title, query, children }: Props<Data> & { title: string }) {
  const content = <Loaded query={query}>{children}</Loaded>;
  return query.data === undefined ? (
    <Page title={title}>{content}</Page>
  ) : (
    <Stack gap="lg">{content}</Stack>
  );
}

function Failure({ query }: { query: Query<unknown> }) {
  const reason = reasonOf(query.error);
  const title = TITLES[reason];
  return (
    <Problem title={title ?? "This could not be loaded"}>
      <Text>{reason === ErrorReason.NOT_FOUND ? NOT_FOUND_ADVICE : messageOf(query.error)}</Text>
      {!title && (
        <Button
          variant="default"
          size="xs"
          mt="xs"
          loading={query.isFetching}
          onClick={() => query.refetch()}
        >
          Try again
        </Button>
      )}
    </Problem>
  );
}
