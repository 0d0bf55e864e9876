import { useEffect, useState } from "react";
import { Problem } from "../ui/notices";

function readNotice(): string {
  const [, encoded = ""] = /(?:^|; )citewell_notice=([^;]*)/.exec(document.cookie) ?? [];
  try {
    return decodeURIComponent(encoded);
  } catch {
    return "";
  }
}

/** Why signing in through a provider failed. It comes in a cookie, so that no link can forge it. */
export function ProviderNotice() {
  const [notice] = useState(readNotice);
  useEffect(() => {
    document.cookie = "citewell_notice=; Path=/; Max-Age=0";
  }, []);
  return notice && <Problem>{notice}</Problem>;
}
