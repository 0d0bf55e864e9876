/** Loads a module once, when it is first asked for, and tries again after a failure. */
export function lazy<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loading: Promise<Module> | undefined;
  let attempts = 0;
  return () =>
    (loading ??= load().catch((error: unknown) => {
      loading = undefined;
      // Chromium remembers that an address has failed. Only its error says which the bundler chose.
      const address = /https?:\S+\.js/.exec(String(error))?.[0];
      if (address) load = () => import(`${address}?${++attempts}`) as Promise<Module>;
      throw error;
    }));
}
