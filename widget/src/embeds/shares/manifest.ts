/** A share's link and its manifest of data keys, as docs/encryption.md gives them. */
import { findShare } from "../../core/links.js";
import {
  binding,
  box,
  type Bytes,
  derive,
  fromUtf8,
  joined,
  unbox,
  utf8,
} from "../../crypto/formats.js";
import { fromBase64, toBase64, toBase64Url } from "../base64.js";

const PASSWORD_ROUNDS = 600_000;
const SECRET = /^[\w-]{43}$/;

/** By the id of each message or embed. */
export type Manifest = Map<string, Bytes>;

/** What a manifest's key is made of, and what the manifest is tied to. */
export interface Lock {
  projectId: string;
  hashedChatId: string;
  secret: Bytes;
  password: string;
}

export function writeLink(apiUrl: string, path: string, secret: Bytes): string {
  return `${new URL(apiUrl + path, location.href).href}#${toBase64Url(secret)}`;
}

/** The secret is missing if the link has been cut short. */
export function readLink(link: string): { shareId: string; secret?: Bytes } {
  const { shareId, secret } = findShare(link);
  return { shareId, secret: SECRET.test(secret) ? fromBase64(secret) : undefined };
}

export async function lockManifest(manifest: Manifest, lock: Lock): Promise<Bytes> {
  const keys = Object.fromEntries([...manifest].map(([id, key]) => [id, toBase64(key)]));
  return box(await shareKey(lock), bound(lock), utf8(JSON.stringify({ keys })));
}

/** Rejects if the secret or the password is wrong. Nothing can tell which. */
export async function unlockManifest(locked: Uint8Array, lock: Lock): Promise<Manifest> {
  const json = fromUtf8(await unbox(await shareKey(lock), bound(lock), locked));
  const { keys } = JSON.parse(json) as { keys: Record<string, string> };
  return new Map(Object.entries(keys).map(([id, key]) => [id, fromBase64(key)]));
}

async function shareKey({ secret, password }: Pick<Lock, "secret" | "password">) {
  return derive(joined(secret, password ? await stretch(password, secret) : []), "share");
}

async function stretch(password: string, secret: Bytes): Promise<Bytes> {
  const text = utf8(password.normalize("NFKC"));
  const material = await crypto.subtle.importKey("raw", text, "PBKDF2", false, ["deriveBits"]);
  const salt = await derive(secret, "salt");
  const pbkdf2 = { name: "PBKDF2", hash: "SHA-256", salt, iterations: PASSWORD_ROUNDS };
  return new Uint8Array(await crypto.subtle.deriveBits(pbkdf2, material, 256));
}

function bound({ projectId, hashedChatId }: Lock): Bytes {
  return binding("share", { projectId, hashedChatId, recordId: "", version: 1 });
}
