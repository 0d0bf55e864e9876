import { useEffect } from "react";
import { useLocation, useSearchParams } from "react-router";

const viewName = (path: string) => `citewell:view:${path}`;

/** Notes each screen's query string for `asLastSeen`, for as long as the tab is open. */
export function useRememberedViews(): void {
  const { pathname, search } = useLocation();
  useEffect(() => {
    // Only a project's screens are gone back to, and the address of another may hold a token.
    if (search && pathname.startsWith("/projects/"))
      sessionStorage.setItem(viewName(pathname), search);
    else sessionStorage.removeItem(viewName(pathname));
  }, [pathname, search]);
}

/** Adds the search, filters and tab that a screen had when it was left, unless `to` has its own. */
export function asLastSeen(to: string): string {
  return to + (sessionStorage.getItem(viewName(to)) ?? "");
}

/** The query string as state, so that a view can be shared. A name that is absent reads as "". */
export function useUrlState<Name extends string>(...names: Name[]) {
  const [params, setParams] = useSearchParams();
  const values = Object.fromEntries(names.map((name) => [name, params.get(name) ?? ""]));
  const update = (changes: Partial<Record<Name, string>>) => {
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries<string | undefined>(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setParams(next, { replace: true, preventScrollReset: true, flushSync: true });
  };
  return [values as Record<Name, string>, update] as const;
}

/**
 * Keeps a list's filters in the query string. `bind` gives a control one filter's value and
 * handler.
 */
export function useUrlFilters<Name extends string>(...names: Name[]) {
  const [values, update] = useUrlState(...names);
  const bind = (name: Name) => ({
    value: values[name],
    onChange: (value: string) => update({ [name]: value } as Record<Name, string>),
  });
  return { values, bind, isFiltered: names.some((name) => values[name]) };
}

/** A filter that is "yes", "no" or not set. */
export function yesOrNo(value: string): boolean | undefined {
  return value ? value === "yes" : undefined;
}

export interface Selection<Item> {
  items: Item[];
  set: (items: Item[]) => void;
}

/** The ticked rows. Only those in the list count, so nothing that is out of sight is acted on. */
export function useSelection<Item extends { id: string }>(listed: Item[] = []): Selection<Item> {
  const [{ selected }, update] = useUrlState("selected");
  const ids = new Set(selected.split(" "));
  return {
    items: listed.filter(({ id }) => ids.has(id)),
    set: (items) => update({ selected: items.map(({ id }) => id).join(" ") }),
  };
}
