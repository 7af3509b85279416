// The words of a command line, with what a bare `surf` stands for.

const OWN_OPTIONS = /^(?:--help|-h|--version|-v|-V)$/;

/** With no command, `surf` and its options mean the brief status. */
export function commandWords(): string[] {
  const words = process.argv.slice(2);
  const [first] = words;
  const isBare = first === undefined || (first.startsWith('-') && !OWN_OPTIONS.test(first));
  return isBare ? ['status', '--brief', ...words] : words;
}
