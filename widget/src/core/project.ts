import { PrivacyMode } from "@citewell/client/encryption_pb";
import type { Setup } from "../contract.js";
import type { Client } from "./transport.js";

const PRIVATE = "PRIVACY_MODE_PRIVATE";

/** What encryption must know of the project. The launcher has usually fetched it. */
export class Project {
  constructor(
    private readonly setup: Pick<Setup, "tag" | "appearance">,
    private readonly client: Client,
  ) {}

  /** Whether new conversations are. Unknown while the server has not been reached. */
  get isPrivate(): boolean | undefined {
    const { privacy_mode: mode } = this.setup.appearance;
    return mode === undefined ? undefined : mode === PRIVATE;
  }

  async id(): Promise<string> {
    return this.setup.appearance.project_id ?? this.refresh();
  }

  /** Asks the server again, and gives the id. */
  async refresh(): Promise<string> {
    const { tag, appearance } = this.setup;
    const headers = { authorization: `Bearer ${tag.key}` };
    const config = await this.client.getWidgetConfig({ projectId: tag.projectId }, { headers });
    const isPrivate = config.privacyMode === PrivacyMode.PRIVATE;
    appearance.privacy_mode = isPrivate ? PRIVATE : "PRIVACY_MODE_STANDARD";
    appearance.skill_hosts = config.skillHosts;
    return (appearance.project_id = config.projectId);
  }
}
