/** What an application's view is given to run it. */

export interface Session {
  /** It holds a token, so it goes into the frame and nowhere else. */
  url: string;
  expiresAt: number;
}

/** Rejects with `PreviewRefused` or `EmbedTrouble`. */
export type StartPreview = (embedId: string) => Promise<Session>;

export type Obstacle = "limit" | "busy" | "off" | "blocked";

export class PreviewRefused extends Error {
  constructor(readonly obstacle: Obstacle) {
    super(obstacle);
  }
}
