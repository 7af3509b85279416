// What a model may say in its own words, and which commands a quotation names.

import { clip, oneLine } from '../base/text';
import { cleaned } from '../record/clean';

const LONGEST = 200;
/** Programs whose names are no everyday words. Any other is told by an option, an operator or a word such as "run". */
const PROGRAMS = `sudo doas sh bash zsh pwsh powershell xargs rm rmdir del mv cp dd ln mkfs chmod chown sed awk tee printenv
  pkill killall shutdown reboot systemctl crontab curl wget nc ssh scp rsync gh glab npm npx pnpm yarn bun bunx deno
  python3? pip3? uvx? perl ruby php cargo mvn gradle dotnet apt apt-get brew docker podman kubectl helm terraform aws
  gcloud az psql mysql dropdb surf`;
/** Prose names git too often for that. */
const GIT = `add am apply branch checkout cherry-pick clean clone commit config fetch filter-\\w+ gc init merge prune pull
  push rebase reflog remote reset restore revert rm stash submodule switch tag update-\\w+ worktree`;
const anyOf = (words: string): string => `(?:${words.split(/\s+/).join('|')})`;
const COMMANDS = [
  new RegExp(`(?<![\\w./-])(?:${anyOf(PROGRAMS)} +[!-~]|[Gg]it +${anyOf(GIT)}\\b)`),
  // An option, an operator, a substitution, or a script by its path.
  /(?<![!-~])--?[a-z]|[|<>]|&&|\$[({\w]|(?<![!-~])[.~]{1,2}[\\/]/i,
  // An order to run something that is named, and not merely described.
  /(?<!\b(?:an?|the|each|every|last|one|that|this|dry|was|were|been|not|never) )\b(?:re-?)?(?:run|execute|invoke) +(?!(?:the|an?|it|them|all|its|their|tests?|again|in|on|of|is|was)\b)/i,
];
const CODE_SPAN = /`+([^`]+)`+/g;
/** As opposed to a name, a setting such as `mode: fast`, or an assignment. */
const PROGRAM_AND_WORD = /^\S*[^\s:,] (?![=:])/;
const PLAIN_WORD = /^[#+]?[A-Za-z\d]+(?:['-][A-Za-z\d]+)*%?$/;
const CLAIMS_PROOF = /VERIFIED|(?<![Uu]n|\b(?:[Nn]ot|[Nn]ever|yet) )[Vv]erified/;
const QUOTATION_MARK = /["“”„«»「」『』]/;
/** With these, words could pass for a quotation, for a label of ours or for a placeholder. */
const MARKS = /["`*“”„«»「」『』‘]|(?<![\p{L}\p{N}])['’]|['’](?![\p{L}\p{N}])/gu;

/**
 * The model's words as they may stand beside a quotation: plain, and on one line. Undefined when they hold a command,
 * the status word, or a quotation, link, path or name that the session does not have.
 */
export function plainWording(given: string, isInSession: (token: string) => boolean): string | undefined {
  const said = oneLine(
    cleaned(
      given
        .slice(0, LONGEST * 5)
        .normalize('NFKC')
        .replace(/\p{Cf}/gu, ''),
    ),
  );
  const words = said
    .replace(MARKS, '')
    .replace(/ ?[([] ?/g, ', ')
    .replace(/ ?[)\]]/g, ',')
    .replace(/,(?=[.,;:]|$)|^, /g, '');
  if (commandSpans(said).length > 0 || [said, words].some(hasCommand) || CLAIMS_PROOF.test(words)) return undefined;
  if (!said.split(QUOTATION_MARK).slice(1, -1).every(isInSession)) return undefined;
  const tokens = (words.match(/[!-~]+/g) ?? []).map((token) => token.replace(/^[,;:]+|(?:'s)?[.,;:!?]*$/g, ''));
  if (!tokens.every((token) => token === '' || PLAIN_WORD.test(token) || isInSession(token))) return undefined;
  return clip(oneLine(words).replace(/\.$/, ''), LONGEST) || undefined;
}

function hasCommand(text: string): boolean {
  return COMMANDS.some((pattern) => pattern.test(text));
}

function commandSpans(text: string): string[] {
  return [...text.matchAll(CODE_SPAN)]
    .map(([, span = '']) => oneLine(span))
    .filter((span) => PROGRAM_AND_WORD.test(span) || (!/^--?[\w-]+$/.test(span) && hasCommand(span)));
}

/** Whether a quotation names a command other than those that `wasRun`. */
export function namesNewCommand(quotation: string, wasRun: (command: string) => boolean): boolean {
  const prose = quotation.replace(CODE_SPAN, 'it');
  return !commandSpans(quotation).every(wasRun) || hasCommand(prose);
}
