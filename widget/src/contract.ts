/** What passes between `widget.js` and the panel that it loads. */
import type { Language } from "./loader/language.js";
import type { Events } from "./page-api.js";

export type Mode = "floating" | "inline" | "page";

/** What the script tag says. */
export interface Tag {
  scriptUrl: string;
  apiUrl: string;
  key: string;
  projectId: string;
  mode: Mode;
  target: string;
  language: string;
  theme: string;
}

/** `WidgetConfig` as JSON. The launcher is too small to carry a protobuf runtime. */
export interface Appearance {
  name?: string;
  subtitle?: string;
  greeting?: string;
  avatar_url?: string;
  accent_color: string;
  starter_questions?: string[];
  position?: string;
  theme?: string;
  language?: string;
  /** Missing, like the rest, if the server could not be asked. */
  project_id?: string;
  privacy_mode?: string;
  previews_enabled?: boolean;
  visitor_uploads_enabled?: boolean;
  visitor_shares_enabled?: boolean;
  visitor_edits_enabled?: boolean;
  handoff_enabled?: boolean;
  run_languages?: string[];
  skill_hosts?: string[];
}

export interface Setup {
  tag: Tag;
  appearance: Appearance;
  language: Language;
  identity: string | null;
  shadow: ShadowRoot;
  root: HTMLElement;
  launcher?: HTMLElement;
  /** Aborted by `destroy`. */
  signal: AbortSignal;
  emit: <Name extends keyof Events>(name: Name, detail: Events[Name]) => void;
}

export interface Assistant {
  open(): void;
  /** As the visitor left it on the previous page, without taking focus. */
  reopen(): void;
  close(): void;
  toggle(): void;
  ask(question: string): void;
  handoff(): void;
  reset(): void;
  identify(token: string | null): void;
}

export interface PanelModule {
  createAssistant(setup: Setup): Promise<Assistant>;
}
