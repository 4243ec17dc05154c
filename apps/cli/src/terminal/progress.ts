import { inLocalTime } from '@leeway/protocol/clock-times';
import { plainLine } from './plain.js';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const CLEAR_LINE = '\r\x1b[2K';

let drawn = false;

/** Makes way for other output. The spinner comes back with its next frame. */
export function clearProgress(): void {
  if (drawn) process.stderr.write(CLEAR_LINE);
  drawn = false;
}

/** On a terminal, says what is being waited for once it has taken `afterMs`. */
export async function withProgress<Result>(
  words: string | (() => string),
  work: () => Promise<Result>,
  afterMs = 700,
): Promise<Result> {
  if (!process.stderr.isTTY) return work();
  let frame = 0;
  let timer: NodeJS.Timeout | undefined;
  const draw = (): void => {
    const sentence = inLocalTime(typeof words === 'string' ? words : words(), Date.now());
    const line = `${FRAMES.charAt(frame++ % FRAMES.length)} ${plainLine(sentence)}`;
    // Wrapping is off while it is written, so that a long line stays one line.
    process.stderr.write(`${CLEAR_LINE}\x1b[?7l${line}\x1b[?7h`);
    drawn = true;
    timer = setTimeout(draw, 100);
  };
  if (afterMs === 0) draw();
  else timer = setTimeout(draw, afterMs);
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    clearProgress();
  }
}
