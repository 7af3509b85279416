// The editor replaces `${env:TOKEN}`, `${file}` and the like in a terminal's arguments, and has no way to escape them.
// That would change the user's words, and could send a secret to a model.

export function holdsVariable(word: string): boolean {
  return word.includes('${');
}

export function hideVariables(word: string): string {
  return word.replaceAll('%', '%25').replaceAll('${', '%24{');
}

export function restoreVariables(word: string): string {
  return word.replaceAll('%24{', '${').replaceAll('%25', '%');
}
