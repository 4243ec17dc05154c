/**
 * Never runs `job` twice at once. Calls made during a run share the one that follows it,
 * so each call is answered by a run that began after it.
 */
export function oneAtATime(job: () => Promise<void>): () => Promise<void> {
  let latest: Promise<void> = Promise.resolve();
  let following: Promise<void> | null = null;
  const begin = (): Promise<void> => {
    following = null;
    return job();
  };
  return () => (following ??= latest = latest.then(begin, begin));
}
