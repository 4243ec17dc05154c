import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { LIMITS, storable } from '@leeway/protocol';
import { readBytes } from './read-bytes.js';

const END_CHARACTERS = 32 * 1024;
/** Leaves room for the note and the end, at three bytes a character. */
const START_BYTES = LIMITS.logBytes - 4 * END_CHARACTERS;
const CUT_NOTE = `\n[leeway] The log has reached its limit of ${LIMITS.logBytes / 2 ** 20} MiB. Only its end will follow.\n`;

/**
 * An attempt's readable log: its start and, past the limit, its end. The same text always makes the same bytes,
 * so a restarted agent writes it again from the top, and the hub's offset into it still holds.
 */
export class AttemptLog {
  private unwritten: Buffer[] = [];
  private writtenBytes: number;
  private acceptedBytes: number;
  private end: string | null = null;

  /** What comes before `offset` is an earlier process's. */
  constructor(
    private readonly file: string,
    offset = 0,
  ) {
    this.writtenBytes = this.acceptedBytes = offset;
  }

  append(text: string): void {
    if (this.end !== null) {
      this.end = (this.end + text).slice(-END_CHARACTERS);
      return;
    }
    const bytes = encode(text);
    const fitting = wholeCharacters(bytes, Math.max(0, START_BYTES - this.acceptedBytes));
    this.unwritten.push(fitting);
    this.acceptedBytes += fitting.length;
    if (fitting.length === bytes.length) return;
    this.unwritten.push(encode(CUT_NOTE));
    this.end = bytes.subarray(fitting.length).toString().slice(-END_CHARACTERS);
  }

  /** Nothing more will be appended. */
  close(): void {
    this.unwritten.push(encode(this.end ?? ''));
    this.end = '';
  }

  /** After `close`, a last note. It is left out where it would take the log past its limit, or the disk is full. */
  add(text: string): void {
    const bytes = encode(text);
    if (this.writtenBytes + bytes.length > LIMITS.logBytes) return;
    this.unwritten.push(bytes);
    try {
      this.flush();
    } catch {
      // The attempt's end must still be recorded.
    }
  }

  /** True if the file grew. When the disk refuses, this throws and keeps the text for the next try. */
  flush(): boolean {
    let bytes = Buffer.concat(this.unwritten);
    if (bytes.length === 0) return false;
    const descriptor = openSync(this.file, constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      while (bytes.length > 0) {
        const count = writeSync(descriptor, bytes, 0, bytes.length, this.writtenBytes);
        this.writtenBytes += count;
        bytes = bytes.subarray(count);
        this.unwritten = [bytes];
      }
    } finally {
      closeSync(descriptor);
    }
    return true;
  }
}

/** The next slice of a log, which never splits a character. */
export function readLogSlice(file: string, offset: number): string {
  const bytes = readBytes(file, offset, LIMITS.logSliceBytes);
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes, { stream: true });
}

function encode(text: string): Buffer {
  return Buffer.from(storable(text));
}

function wholeCharacters(bytes: Buffer, mostBytes: number): Buffer {
  const continuesCharacter = (at: number): boolean => ((bytes[at] ?? 0) & 0xc0) === 0x80;
  let length = Math.min(mostBytes, bytes.length);
  while (continuesCharacter(length)) length -= 1;
  return bytes.subarray(0, length);
}
