/** Format version 1, as docs/encryption.md gives it. */
export type Bytes = Uint8Array<ArrayBuffer>;

/** What a ciphertext is tied to, besides its purpose. */
export interface Place {
  projectId: string;
  hashedChatId: string;
  recordId: string;
  version: number;
}

export const FORMAT = 1;
export const CURVE = { name: "ECDH", namedCurve: "P-256" };
const NONCE_END = 13;

export const utf8 = (text: string): Bytes => new TextEncoder().encode(text);
export const fromUtf8 = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
export const random = (length = 32): Bytes => crypto.getRandomValues(new Uint8Array(length));
export const hex = (bytes: Uint8Array): string =>
  [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export function joined(...parts: ArrayLike<number>[]): Bytes {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((start, part) => (whole.set(part, start), start + part.length), 0);
  return whole;
}

export async function hash(bytes: Bytes): Promise<string> {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));
}

export function binding(purpose: string, at: Place): Bytes {
  const lines = [purpose, at.projectId, at.hashedChatId, at.recordId, at.version];
  return utf8(`citewell/${FORMAT}\n${lines.join("\n")}`);
}

export async function derive(key: Bytes, label: string): Promise<Bytes> {
  const info = utf8(`citewell/${FORMAT}/${label}`);
  const material = await crypto.subtle.importKey("raw", key, "HKDF", false, ["deriveBits"]);
  const hkdf = { name: "HKDF", hash: "SHA-256", salt: joined(), info };
  return new Uint8Array(await crypto.subtle.deriveBits(hkdf, material, 256));
}

export async function aes(
  use: "encrypt" | "decrypt",
  key: Bytes,
  iv: Bytes,
  data: Bytes,
  additionalData = joined(),
): Promise<Bytes> {
  const secret = await crypto.subtle.importKey("raw", key, "AES-GCM", false, [use]);
  const gcm = { name: "AES-GCM", iv, additionalData };
  return new Uint8Array(await crypto.subtle[use](gcm, secret, data));
}

export async function box(key: Bytes, bound: Bytes, plain: Bytes): Promise<Bytes> {
  const nonce = random(NONCE_END - 1);
  return joined([FORMAT], nonce, await aes("encrypt", key, nonce, plain, bound));
}

/** Rejects if the key is wrong, or the box was altered or moved. */
export async function unbox(key: Bytes, bound: Bytes, boxed: Uint8Array): Promise<Bytes> {
  if (boxed[0] !== FORMAT) throw new Error("Unknown format.");
  return aes("decrypt", key, boxed.slice(1, NONCE_END), boxed.slice(NONCE_END), bound);
}
