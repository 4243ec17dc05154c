/** One task as its file has it, before any default. */
export interface BacklogEntry {
  line: number;
  fields: Record<string, unknown>;
}

export interface BacklogFile {
  entries: BacklogEntry[];
  /** How many items are ticked or struck through. */
  finished: number;
  /** Where text begins that is neither an item nor a heading. */
  leftOutLines: number[];
}

export class BacklogError extends Error {
  static onLine(line: number, trouble: string): BacklogError {
    return new BacklogError(`Line ${line}: ${trouble}.`);
  }
}
