function shellWord(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A command as a person would paste it into a POSIX shell, quoted only where it must be. */
export function shellLine(words: readonly string[]): string {
  return words.map(shellWord).join(' ');
}
