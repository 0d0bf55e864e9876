/** Constants that `build.js` defines when it bundles. */
declare const LAUNCHER_STYLES: string;
declare const PANEL_STYLES: string;
declare const HISTORY_STYLES: string;
declare const HANDOFF_STYLES: string;
declare const SEARCH_STYLES: string;
declare const EMBED_STYLES: string;
declare const ACTION_STYLES: string;
declare const SHARE_PAGE_STYLES: string;
declare const PANEL_FILE: string;
