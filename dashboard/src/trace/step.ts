/** One step of a trace, in plain words. */
export interface Step {
  title: string;
  text: string;
  /** What went wrong on the way. */
  trouble?: string;
  /** Drawn as a gauge. */
  confidence?: { value: number; needed: number };
}
