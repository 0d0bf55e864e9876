import { env, stdout } from "node:process";
import { Citewell } from "@citewell/client";

const citewell = new Citewell({ url: env.CITEWELL_URL, key: env.CITEWELL_API_KEY });
for await (const { event } of citewell.chat.chat({ message: "Can I return an order?" })) {
  if (event.case === "token") stdout.write(event.value.text);
  if (event.case === "error") throw new Error(event.value.message);
  if (event.case === "citations")
    for (const { number, title } of event.value.items) stdout.write(`\n[${number}] ${title}\n`);
}
