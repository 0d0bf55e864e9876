import { copyButton } from "../../../view/buttons.js";
import { linkAction } from "../controls.js";
import { Fields } from "../fields.js";
import { embedIcon } from "../icons.js";
import { titleOf } from "../naming.js";
import { fileName, textDownload } from "./downloads.js";
import { markdown, sourceLink } from "./parts.js";
import type { View } from "./screen.js";

export const documentView: View = (embed, { words }) => {
  const preview = new Fields(embed.preview);
  const original = linkAction(preview.text("download_url"), embedIcon("download"), words.download);
  const name = fileName(titleOf(embed, words), "md");
  return {
    content: [markdown(embed.content)],
    actions: [
      ...copyButton(words.copy, words.copied, () => embed.content),
      original || textDownload(words.download, name, () => embed.content),
      sourceLink(preview, words),
    ],
  };
};
