/**
 * Runs the real widget in a window, with these `data-` attributes. Returns a function that removes
 * it.
 */
export function mountWidget(view: Window, attributes: Record<string, string>): () => void {
  const script = view.document.createElement("script");
  // Run scripts in order: a window holds one widget, so the previous one must be gone first.
  Object.assign(script, { src: `${location.origin}/widget.js`, async: false });
  Object.assign(script.dataset, attributes);
  const started = new Promise((resolve) => script.addEventListener("load", resolve));
  view.document.head.append(script);
  return () =>
    void started.then(() => {
      view.Citewell?.push(["destroy"]);
      script.remove();
    });
}

/** Makes the widget in a window read these settings, given as JSON, instead of the saved ones. */
export function substituteConfig(view: Window, config: string): () => void {
  const send = view.fetch.bind(view);
  view.fetch = (address, options) =>
    typeof address === "string" && address.includes("/v1/widget-config?")
      ? Promise.resolve(new Response(config))
      : send(address, options);
  return () => void (view.fetch = send);
}

/** Removes what the widget stored in this browser under the keys that start so. */
export function forgetVisitor(keyStart: string): void {
  for (const storage of [localStorage, sessionStorage])
    for (const name of Object.keys(storage))
      if (name.startsWith(`citewell:${keyStart}`)) storage.removeItem(name);
}
