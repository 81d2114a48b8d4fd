/** Shows as escapes the characters with which an agent's or a file's text could move the cursor, hide or reorder a line. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** One line of a command's result, on standard output. */
export function print(line: string): void {
  console.log(printable(line));
}

/** One line for the person and not for a pipe, on standard error. */
export function printNote(line: string): void {
  console.error(printable(line));
}

/** Replaces the line of progress on a terminal, and the empty string clears it. A pipe gets nothing. */
export function showProgress(line: string): void {
  const { isTTY, columns } = process.stderr;
  // A line that wrapped could not be replaced, so a long one loses its start.
  if (isTTY) process.stderr.write(`\r\x1b[K${printable(line).slice(columns ? 1 - columns : 0)}`);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** Says what went wrong, and makes the command exit with 1 once it has finished. */
export function printFailure(line: string): void {
  printNote(line);
  process.exitCode = 1;
}
