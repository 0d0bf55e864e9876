/** Runs the real widget in a window, from a tag with these `data-` attributes. Returns its undoing. */
export function mountWidget(view: Window, attributes: Record<string, string>): () => void {
  const script = view.document.createElement("script");
  // In order: a window holds one widget, so the last must have gone before the next one starts.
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

/** Has the widget in a window read these settings, as JSON, in place of the saved ones. */
export function substituteConfig(view: Window, config: string): () => void {
  const send = view.fetch.bind(view);
  view.fetch = (address, options) =>
    typeof address === "string" && address.includes("/v1/widget-config?")
      ? Promise.resolve(new Response(config))
      : send(address, options);
  return () => void (view.fetch = send);
}
