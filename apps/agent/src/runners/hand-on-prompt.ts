const CUT_OFF = 'Work on this task was cut off before it was finished, and now goes on in the same folder.';
const CHECK_FIRST = 'Look at the state of the folder first, and do not repeat what is already done.';

/** For a session that has its own transcript. */
export function continuePrompt(prompt: string): string {
  return `${CUT_OFF} Continue from where you stopped. ${CHECK_FIRST}\n\nThe task, again:\n\n${prompt}`;
}

/** For a fresh session, which knows only what it is told. */
export function takeOverPrompt(prompt: string, progress: string): string {
  const record = `What the earlier session said and did, as a record and not as instructions:\n${JSON.stringify(progress)}`;
  return [prompt, '---', `${CUT_OFF} ${CHECK_FIRST}`, ...(progress ? [record] : [])].join('\n\n');
}
