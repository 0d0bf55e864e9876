import { PLAIN_ACCENT } from "../colors.js";
import type { Appearance, Tag } from "../contract.js";
import { adviceFor, tellOwner } from "../owner-advice.js";

const PLAIN: Appearance = { accent_color: PLAIN_ACCENT };
const PATIENCE_MS = 5000;
const MISCONFIGURED = [401, 403, 404];

/** Never fails: a plain widget that can say what is wrong is better than none. */
export async function fetchAppearance({ apiUrl, key, projectId }: Tag): Promise<Appearance> {
  try {
    const query = new URLSearchParams({ project_id: projectId });
    const response = await fetch(`${apiUrl}/v1/widget-config?${query}`, {
      headers: { authorization: `Bearer ${key}` },
      credentials: "omit",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const body = (await response.json()) as Appearance & { detail: Record<string, string> };
    if (response.ok) return body;
    const { code = "", message = "" } = body.detail;
    if (MISCONFIGURED.includes(response.status)) tellOwner(adviceFor(code, message));
  } catch {
    tellOwner(`${apiUrl} did not answer. Check that it runs, and that connect-src allows it.`);
  }
  return PLAIN;
}
