import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { z } from 'zod';
import { unreadable } from './registration.js';

const BYTE_ORDER_MARK = '\uFEFF';

/** A JSON file that is edited in place, so that its order, spacing and line endings stay. */
export class JsonText {
  private readonly mark: string;
  private body: string;

  /** `shape` describes the parts that will be edited. */
  constructor(file: string, written: string, shape: z.ZodType) {
    this.mark = written.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.body = written.slice(this.mark.length);
    try {
      shape.parse(this.get([]));
    } catch (cause) {
      const why = cause instanceof z.ZodError ? z.prettifyError(cause).replace(/\s+/g, ' ') : (cause as Error).message;
      throw unreadable(file, why);
    }
  }

  get text(): string {
    return this.mark + this.body;
  }

  get(path: JSONPath): unknown {
    const whole: unknown = JSON.parse(this.body.trim() || '{}');
    return path.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], whole);
  }

  set(path: JSONPath, value: unknown): void {
    const indent = /^[ \t]+/m.exec(this.body)?.[0] ?? '  ';
    const insertSpaces = indent.startsWith(' ');
    const formattingOptions = { insertSpaces, tabSize: insertSpaces ? indent.length : 4 };
    this.body = applyEdits(this.body, modify(this.body, path, value, { formattingOptions }));
  }

  /** Also removes each list or object above it that is left empty. */
  remove(path: JSONPath): void {
    if (this.get(path) === undefined) return;
    this.set(path, undefined);
    const parent = path.slice(0, -1);
    if (parent.length > 0 && Object.keys(this.get(parent) as object).length === 0) this.remove(parent);
  }
}
