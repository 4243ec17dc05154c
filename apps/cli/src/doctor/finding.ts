export interface Finding {
  level: 'ok' | 'warning' | 'problem';
  subject: string;
  words: string;
  /** Null when nothing is wrong, or when the words already give the fix. */
  fix: string | null;
}

export function ok(subject: string, words: string): Finding {
  return { level: 'ok', subject, words, fix: null };
}

export function warning(subject: string, words: string, fix: string | null): Finding {
  return { level: 'warning', subject, words, fix };
}

export function problem(subject: string, words: string, fix: string | null): Finding {
  return { level: 'problem', subject, words, fix };
}
