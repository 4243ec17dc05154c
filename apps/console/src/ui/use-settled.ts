import { useEffect, useState } from 'react';

const PAUSE_MS = 150;

/** The text once typing has paused, so that the hub is not asked about every letter. */
export function useSettled(text: string): string {
  const [settled, settle] = useState(text);
  useEffect(() => {
    const pause = setTimeout(() => settle(text), PAUSE_MS);
    return () => clearTimeout(pause);
  }, [text]);
  return settled;
}
