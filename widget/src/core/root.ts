import type { Bytes } from "../crypto/formats.js";

const DATABASE = "citewell";
const TABLE = "roots";
/** Trying again mends no other error, such as a SecurityError or a QuotaExceededError. */
const PASSING = /^(Unknown|Abort|InvalidState|NotReadable|Timeout)Error$/;

export type Change = (stored?: Bytes) => Bytes;

/**
 * A root key in IndexedDB. A change reads and writes in one transaction, so of two tabs
 * the second sees what the first wrote. It rejects if storage fails.
 */
export async function storedRoot(name: string, change?: Change): Promise<Bytes | undefined> {
  const database = await open(change !== undefined);
  if (!database) return undefined;
  try {
    // What is encrypted next would be lost with a root that had not reached the disk.
    const mode = change ? "readwrite" : "readonly";
    const transaction = database.transaction(TABLE, mode, { durability: "strict" });
    const table = transaction.objectStore(TABLE);
    const reading = table.get(name) as IDBRequest<Bytes | undefined>;
    let root: Bytes | undefined;
    reading.onsuccess = () => {
      root = change?.(reading.result) ?? reading.result;
      if (root !== reading.result) table.put(root, name);
    };
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? aborted());
    });
    return root;
  } finally {
    database.close();
  }
}

/** Whether storage is denied, full or missing, as opposed to having failed this once. */
export function isBlocked(error: unknown): boolean {
  try {
    // Chromium's denial is an UnknownError like any other, but it denies localStorage too.
    return !localStorage || !PASSING.test((error as Error).name);
  } catch {
    return true;
  }
}

function aborted(): DOMException {
  return new DOMException("Storage failed.", "AbortError");
}

/** Merely looking leaves no database behind. */
function open(mayCreate: boolean): Promise<IDBDatabase | undefined> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE);
    request.onupgradeneeded = () => {
      if (mayCreate) return void request.result.createObjectStore(TABLE);
      resolve(undefined);
      request.transaction?.abort();
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = (event) => {
      event.preventDefault(); // Or Firefox reports it to the host's page.
      reject(request.error ?? aborted());
    };
  });
}
