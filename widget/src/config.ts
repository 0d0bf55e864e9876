/** What the script tag says. */
export interface Config {
  apiUrl: string;
  key: string;
  projectId: string;
}

export function readConfig(script: HTMLScriptElement): Config {
  const { apiUrl = new URL(script.src).origin, key, project = "" } = script.dataset;
  if (!key) throw new Error('Citewell: the script tag needs data-key="pub_…".');
  return { apiUrl, key, projectId: project };
}
