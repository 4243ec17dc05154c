export type Cancel = () => void;

/** The time, and everything that waits on it. Tests put their own in its place. */
export class Clock {
  now(): number {
    return Date.now();
  }

  after(ms: number, act: () => void): Cancel {
    const timer = setTimeout(act, ms).unref();
    return () => clearTimeout(timer);
  }

  every(ms: number, act: () => void): Cancel {
    const timer = setInterval(act, ms).unref();
    return () => clearInterval(timer);
  }
}
