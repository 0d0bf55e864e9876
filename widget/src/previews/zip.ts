/** Writes a ZIP archive. Nothing is compressed, since the large files are pictures. */
import { type Bytes, utf8 } from "../crypto/formats.js";

const SIGNATURES = { file: 0x04034b50, entry: 0x02014b50, end: 0x06054b50 };
const VERSION = 20;
const UTF8_NAMES = 0x800;
const STORED = 0;

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});

export function zip(files: Iterable<readonly [path: string, content: Bytes]>, time: Date): Blob {
  const body: Blob[] = [];
  const directory: Blob[] = [];
  let offset = 0;
  for (const [path, content] of files) {
    const name = utf8(path);
    const facts = [
      short(VERSION, UTF8_NAMES, STORED, ...dosTime(time)),
      long(crc32(content), content.length, content.length),
      short(name.length, 0),
    ];
    const file = new Blob([long(SIGNATURES.file), ...facts, name, content]);
    // The zeros stand for no comment, the first disk and no attributes.
    const place = [short(0, 0, 0), long(0, offset)];
    directory.push(new Blob([long(SIGNATURES.entry), short(VERSION), ...facts, ...place, name]));
    body.push(file);
    offset += file.size;
  }
  const [entries, count] = [new Blob(directory), directory.length];
  const end = [long(SIGNATURES.end), short(0, 0, count, count), long(entries.size, offset), short(0)];
  return new Blob([...body, entries, ...end]);
}

function crc32(bytes: Bytes): number {
  return ~bytes.reduce((crc, byte) => (CRC_TABLE[(crc ^ byte) & 0xff] ?? 0) ^ (crc >>> 8), ~0);
}

function dosTime(time: Date): [clock: number, day: number] {
  return [
    (time.getHours() << 11) | (time.getMinutes() << 5) | (time.getSeconds() >> 1),
    ((time.getFullYear() - 1980) << 9) | ((time.getMonth() + 1) << 5) | time.getDate(),
  ];
}

/** Encodes numbers as two bytes each, the low one first. */
function short(...values: number[]): Bytes {
  return Uint8Array.from(values.flatMap((value) => [value, value >>> 8]));
}

/** Encodes numbers as four bytes each, the lowest first. */
function long(...values: number[]): Bytes {
  return short(...values.flatMap((value) => [value, value >>> 16]));
}
