const NAMES: Record<string, string> = {
  anthropic: "Anthropic",
  local: "This server",
  ollama: "Ollama",
  openai: "OpenAI or compatible",
};

export const LOCAL = "local";
export const NO_CHAT_MODEL = "none";

export function providerName(id: string): string {
  return NAMES[id] ?? id;
}
