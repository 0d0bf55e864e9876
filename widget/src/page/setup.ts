/** The types that `widget.js` shares with the panel that it loads. */
import type { Language } from "../i18n/languages.js";
import type { Events } from "./api.js";

export type Mode = "floating" | "inline" | "page" | "search";

/** The settings in the script tag's attributes. */
export interface Tag {
  scriptUrl: string;
  apiUrl: string;
  key: string;
  projectId: string;
  mode: Mode;
  target: string;
  language: string;
  theme: string;
  searchButton: string;
  searchShortcut: string;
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
  /** Missing, like the other fields, if the server could not be reached. */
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
  /** Opens the panel that was open on the previous page, without taking focus. */
  reopen(): void;
  close(): void;
  toggle(): void;
  ask(question: string): void;
  search(query?: string): Promise<void>;
  handoff(): void;
  reset(): void;
  identify(token: string | null): void;
}

export interface PanelModule {
  createAssistant(setup: Setup): Promise<Assistant>;
}
