/** Both viewers come as finished bundles that set a global, so they are served as they are. */
export function runScript(src: string, then: () => void): void {
  document.head.append(Object.assign(document.createElement("script"), { src, onload: then }));
}
