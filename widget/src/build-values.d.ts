/** What `build.js` puts in. */
declare const LAUNCHER_STYLES: string;
declare const PANEL_STYLES: string;
declare const HISTORY_STYLES: string;
declare const HANDOFF_STYLES: string;
declare const EMBED_STYLES: string;
declare const FLOW_STYLES: string;
declare const VIEWER_STYLES: string;
declare const PANEL_FILE: string;
