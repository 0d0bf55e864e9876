// tsc makes `require` calls of these.
import { env, stdout } from "node:process";
import { Citewell, collect } from "@citewell/client";
import { Outcome } from "@citewell/client/conversation_pb";

const citewell = new Citewell({ url: env.CITEWELL_URL ?? "", key: env.CITEWELL_API_KEY });
void collect(citewell.chat.chat({ message: "Can I return an order?" })).then(({ text }) =>
  stdout.write(`${Outcome[Outcome.UNSPECIFIED]} ${text}`),
);
