/** Every word that the widget itself shows or speaks. */

export const LANGUAGE = "en";

const numbers = new Intl.NumberFormat(LANGUAGE);
const relativeTime = new Intl.RelativeTimeFormat(LANGUAGE);

function inTime(seconds: number): string {
  if (seconds < 90) return relativeTime.format(Math.ceil(seconds), "second");
  if (seconds < 90 * 60) return relativeTime.format(Math.ceil(seconds / 60), "minute");
  return relativeTime.format(Math.ceil(seconds / 3600), "hour");
}

export const text = {
  title: "Assistant",
  subtitle: "Answers with sources",
  welcomeTitle: "How can I help?",
  welcome: "I answer from this site’s content and show you where each answer comes from.",
  open: "Open chat",
  close: "Close chat",
  conversation: "Conversation",

  inputLabel: "Your question",
  placeholder: "Ask a question…",
  send: "Send",
  stop: "Stop",
  tooLong: (length: number, limit: number) =>
    `Too long: ${numbers.format(length)} of ${numbers.format(limit)} characters.`,

  youAsked: "You asked:",
  searching: "Looking for an answer",
  quoted: "Quoted from the source",
  refused: "No answer found",
  sources: "Sources",
  source: (number: number) => `Source ${number}`,
  page: (number: number) => `Page ${number}`,
  openSource: (title: string) => `Open ${title} in a new tab`,

  retry: "Retry",
  tryAgain: (seconds: number) => `Try again ${inTime(seconds)}.`,
  failures: {
    stopped: "You stopped this answer.",
    interrupted: "This answer was cut short.",
    network: "The assistant can’t be reached. Check your connection.",
    "rate-limited": "That’s too many questions for now.",
    misconfigured: "The assistant isn’t set up for this site.",
    server: "Something went wrong on our side.",
  },
};
