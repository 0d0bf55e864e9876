import { AdminService } from "@citewell/client/admin_service_pb";
import { AuthService } from "@citewell/client/auth_service_pb";
import { EmbedService } from "@citewell/client/embed_service_pb";
import { IngestService } from "@citewell/client/ingest_service_pb";
import { createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { fetchAsMember } from "./session";

export const transport = createGrpcWebTransport({ baseUrl: location.origin, fetch: fetchAsMember });

// Clients, to make a call.
export const admin = createClient(AdminService, transport);
export const auth = createClient(AuthService, transport);
export const embeds = createClient(EmbedService, transport);
export const ingest = createClient(IngestService, transport);

// Descriptors, to name a method to a query or to ask who may call it.
export const Admin = AdminService.method;
export const Auth = AuthService.method;
export const Ingest = IngestService.method;
