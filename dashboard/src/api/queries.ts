import type {
  DescMessage,
  DescMethod,
  DescMethodUnary,
  MessageInitShape,
  MessageShape,
} from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { callUnaryMethod, createConnectQueryKey } from "@connectrpc/connect-query";
import { type Query, QueryClient, useInfiniteQuery } from "@tanstack/react-query";
import { transport } from "./clients";

/** The largest page that the server gives, for lists that fill a menu. */
export const ALL = 1000;

const TRANSIENT_FAILURES = [Code.Unavailable, Code.Unknown];

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // Offline, say so at once. By default a call would wait silently for the network.
      networkMode: "always",
      refetchOnReconnect: true,
      retry: (failures, error) =>
        failures < 1 && TRANSIENT_FAILURES.includes(ConnectError.from(error).code),
    },
    mutations: { networkMode: "always" },
  },
});

/** Reads again whatever is on the screen, or only what these methods returned. */
export async function reload(...methods: DescMethod[]): Promise<void> {
  const names = methods.map(({ name }) => name);
  const predicate = ({ queryKey, meta }: Query) =>
    names.length
      ? names.includes((queryKey[1] as { methodName: string }).methodName)
      : !meta?.constant;
  // Invalidating does not restart a first fetch, which may return data from before the change.
  const firstReadings = queryClient
    .getQueryCache()
    .findAll({ predicate, fetchStatus: "fetching" })
    .filter(({ state }) => state.data === undefined);
  await queryClient.invalidateQueries({ predicate });
  await queryClient.invalidateQueries({ predicate: (query) => firstReadings.includes(query) });
}

/**
 * Options for a query that `reload` skips, because it never changes or costs too much to repeat.
 */
export const CONSTANT = { staleTime: Infinity, meta: { constant: true } };

type ItemOf<Reply extends DescMessage> =
  MessageShape<Reply> extends { items: (infer Item)[] } ? Item : never;

/** Calls a `List…` method. `data` holds the items of all the pages that were asked for. */
export function useList<Request extends DescMessage, Reply extends DescMessage>(
  method: DescMethodUnary<Request, Reply>,
  input: MessageInitShape<Request>,
  options: { refetchInterval?: number; enabled?: boolean } = {},
) {
  return useInfiniteQuery({
    ...options,
    queryKey: createConnectQueryKey({ schema: method, input, cardinality: "infinite" }),
    queryFn: async ({ pageParam: pageToken, signal }) => {
      const page: unknown = await callUnaryMethod(
        transport,
        method,
        { ...input, pageToken },
        { signal },
      );
      return page as { items: ItemOf<Reply>[]; nextPageToken: string };
    },
    initialPageParam: "",
    getNextPageParam: (page) => page.nextPageToken || undefined,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
}
