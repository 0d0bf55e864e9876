import { decode } from "@toon-format/toon";
import type { Opened } from "../contract.js";
import { Fields } from "../fields.js";

/** Nothing if it is not TOON. */
export function decoded(content: string): unknown {
  try {
    return decode(content);
  } catch {
    return undefined;
  }
}

/** The content's fields, and the preview's where those are missing. */
export function fieldsOf({ preview, content }: Opened): Fields {
  return new Fields(preview, decoded(content));
}
