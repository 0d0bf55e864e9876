/** The icons that the launcher shares with the panel. */
export const CHAT =
  "M7 4h10a4 4 0 0 1 4 4v6a4 4 0 0 1-4 4h-5.5L7 21.5V18a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4zM8 9h8M8 13h5";
export const DOWN = "m6 9.5 6 6 6-6";
export const SEARCH = "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4.5 4.5";
