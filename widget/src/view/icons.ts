const SVG = "http://www.w3.org/2000/svg";

/** Strokes on a grid of 24 by 24. */
const PATHS = {
  chat: "M7 4h10a4 4 0 0 1 4 4v6a4 4 0 0 1-4 4h-5.5L7 21.5V18a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4zM8 9h8M8 13h5",
  down: "m6 9.5 6 6 6-6",
  close: "M6 6l12 12M18 6 6 18",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M8 8h8v8H8z",
  quote: "M10 12H5V7h5v5c0 3-1.5 4.5-4 5M19 12h-5V7h5v5c0 3-1.5 4.5-4 5",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4.5 4.5M8.5 11h5",
  alert: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 8v4.5M12 16v.01",
  external: "M8 16 17 7M9 7h8v8",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}
