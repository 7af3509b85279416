/** Replaces the terminal's last line, or clears it. Only for a standard error that is a terminal. */
export function rewriteLine(text = ''): void {
  process.stderr.write(`\r\u001b[K${text}`);
}
