/**
 * The member's session. The access token stays in this module, and the refresh token in an HttpOnly
 * cookie.
 */
import { AuthService, type Session } from "@citewell/client/auth_service_pb";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { forgetVisitor } from "../widget/mount";

const BASE = "/dashboard";

export const anonymousTransport = createGrpcWebTransport({ baseUrl: location.origin });
export const anonymous = createClient(AuthService, anonymousTransport);

let accessToken = "";
let renewal: Promise<void> | undefined;

export function beginSession(session: Session): void {
  accessToken = session.accessToken;
}

/** Loads the page afresh, so that nothing of the session stays in memory. */
export function leaveSession(returnTo = ""): void {
  sessionStorage.clear();
  // Remove what the test bot stored under its sandbox key. The root key stays: the chat page uses
  // it.
  forgetVisitor("sbx_");
  const query = returnTo.length > 1 ? `?${new URLSearchParams({ next: returnTo })}` : "";
  location.replace(`${BASE}/login${query}`);
}

/** Renews the access token. Calls that find it expired at the same time share one renewal. */
function renew(): Promise<void> {
  return (renewal ??= anonymous
    .refreshSession({})
    .then(beginSession, (error: unknown) => {
      if (ConnectError.from(error).code === Code.Unauthenticated)
        leaveSession(location.pathname.slice(BASE.length) + location.search);
      throw error;
    })
    .finally(() => (renewal = undefined)));
}

function isUnauthenticated({ status, headers }: Response): boolean {
  return status === 401 || headers.get("grpc-status") === String(Code.Unauthenticated);
}

/**
 * A `fetch` that sends the member's token. It is below gRPC-Web, so streams and uploads retry too.
 */
export const fetchAsMember: typeof fetch = async (address, options) => {
  const send = () => {
    const headers = new Headers(options?.headers);
    headers.set("authorization", `Bearer ${accessToken}`);
    return fetch(address, { ...options, headers });
  };
  if (!accessToken) await renew();
  const used = accessToken;
  const response = await send();
  if (!isUnauthenticated(response)) return response;
  if (accessToken === used) await renew();
  return send();
};
