import { useQuery } from "@connectrpc/connect-query";
import { Auth } from "./clients";
import { CONSTANT } from "./queries";
import { anonymousTransport } from "./session";

export function useSignInOptions() {
  return useQuery(Auth.getSignInOptions, {}, { ...CONSTANT, transport: anonymousTransport });
}

/** The server's address as the outside reaches it. */
export function usePublicUrl(): string {
  return useSignInOptions().data?.publicUrl || location.origin;
}
