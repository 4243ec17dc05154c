import { drawStatusLine } from './draw.js';

/** The status line alone, since it is drawn after every message of a session. */
export function runProgram(): void {
  drawStatusLine(process.env);
}
