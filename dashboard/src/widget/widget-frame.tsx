import { Box, type BoxProps } from "@mantine/core";
import { useEffect, useState } from "react";
import type { Asked } from "../../../widget/src/page/api";
import { Loaded } from "../ui/loaded";
import { forgetVisitor, mountWidget, substituteConfig } from "./mount";
import { usePreviewKey } from "./preview-key";

// With the dashboard's colour schemes, the frame is transparent and an automatic theme follows ours.
const BLANK_PAGE = `<!doctype html><title>Widget</title>
<style>html { color-scheme: light dark } html, body { height: 100%; margin: 0 }</style>`;

interface Props extends BoxProps {
  title: string;
  mode: "inline" | "floating";
  /** A `WidgetConfig` as JSON, to show in place of the saved one. */
  config?: string;
  onReply?: (asked: Asked) => void;
}

/** The real widget on a page of its own, with a sandbox key. */
export function WidgetFrame(props: Props) {
  return (
    <Loaded query={usePreviewKey("preview")}>
      {(key) => <Frame {...props} sandboxKey={key} />}
    </Loaded>
  );
}

function Frame({
  sandboxKey: key,
  mode,
  config,
  onReply,
  ...frame
}: Props & { sandboxKey: string }) {
  const [view, setView] = useState<Window | null>(null);

  useEffect(() => {
    if (!view) return undefined;
    // Settings are shown as to a new visitor, who alone sees the starter questions.
    if (config !== undefined) forgetVisitor(key);
    const restore = config === undefined ? undefined : substituteConfig(view, config);
    const unmount = mountWidget(view, { key, mode, target: "body" });
    return () => {
      unmount();
      restore?.();
    };
  }, [view, key, mode, config]);

  useEffect(() => {
    const listening = new AbortController();
    for (const name of ["citewell:answer", "citewell:refusal"] as const)
      view?.addEventListener(name, ({ detail }) => onReply?.(detail), { signal: listening.signal });
    return () => listening.abort();
  }, [view, onReply]);

  return (
    <Box
      component="iframe"
      srcDoc={BLANK_PAGE}
      onLoad={({ currentTarget }) => setView(currentTarget.contentWindow)}
      display="block"
      w="100%"
      bd="none"
      {...frame}
    />
  );
}
