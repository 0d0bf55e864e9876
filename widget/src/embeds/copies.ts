/** The browser's copies of embeds, under the master key. One that does not open counts as missing. */
import { binding, box, type Bytes, fromUtf8, unbox, utf8 } from "../crypto/formats.js";
import { fromBase64, toBase64 } from "./base64.js";
import type { Database } from "./database.js";
import type { Plain } from "./records.js";

/** A version, and when the server last gave it as the latest. */
export interface Copy {
  plain: Plain;
  checkTime: number;
}

type Written = Omit<Plain, "dataKey" | "time"> & {
  dataKey: string;
  time: string;
  checkTime: number;
};

const fileKey = (id: string) => `${id}/file`;

export class Copies {
  constructor(
    private readonly projectId: string,
    private readonly database: Pick<Database, "get" | "put" | "delete" | "clear">,
    private readonly masterKey: () => Promise<Bytes>,
  ) {}

  async get(id: string): Promise<Copy | undefined> {
    try {
      const row = await this.database.get(id);
      if (!row) return undefined;
      const json = await unbox(await this.masterKey(), this.bound(row.hashedChatId, id), row.bytes);
      const { dataKey, time, checkTime, ...rest } = JSON.parse(fromUtf8(json)) as Written;
      return { plain: { ...rest, dataKey: fromBase64(dataKey), time: new Date(time) }, checkTime };
    } catch {
      return undefined;
    }
  }

  async put({ plain, checkTime }: Copy): Promise<void> {
    const { id, hashedChatId, dataKey } = plain;
    if (!dataKey) return;
    const json = utf8(JSON.stringify({ ...plain, dataKey: toBase64(dataKey), checkTime }));
    const bytes = await box(await this.masterKey(), this.bound(hashedChatId, id), json);
    await this.database.put({ key: id, hashedChatId, bytes });
  }

  /** As the server has it: under its data key, which only the embed's copy holds. */
  async getFile({ id }: Plain): Promise<Bytes | undefined> {
    return (await this.database.get(fileKey(id)))?.bytes;
  }

  async putFile({ id, hashedChatId, dataKey }: Plain, bytes: Bytes): Promise<void> {
    if (dataKey) await this.database.put({ key: fileKey(id), hashedChatId, bytes });
  }

  async delete(id: string): Promise<void> {
    await Promise.all([this.database.delete(id), this.database.delete(fileKey(id))]);
  }

  clear(hashedChatId?: string): Promise<void> {
    return this.database.clear(hashedChatId);
  }

  private bound(hashedChatId: string, recordId: string): Bytes {
    return binding("local-copy", { projectId: this.projectId, hashedChatId, recordId, version: 1 });
  }
}
