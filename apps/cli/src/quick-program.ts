/** The entry of `quick.js`, which holds only the verbs that scripts run again and again. */
export async function runProgram(words: string[]): Promise<void> {
  // Drawn after every message of a session, and with no options to parse.
  if (words.join(' ') === 'statusline') (await import('./status-line/draw.js')).drawStatusLine(process.env);
  else await (await import('./program.js')).runProgram(words);
}
