import { commandSteps, isTestOrBuild } from '../../session/command-kinds';
import { parseJson } from '../../text/json';

// Output that is itself what was asked for. When in doubt it is, since a cut in it cannot be told from the truth.

const READERS =
  /^(?:xargs (?:-\S+ )*)?(?:cat|bat|tac|nl|head|tail|less|more|sed|g?awk|[efz]?grep|zcat|rg|ag|ack|ls|tree|find|fd|jq|yq|diff|comm|cut|sort|uniq|tr|wc|column|xxd|od|hexdump|strings|base64|tee|json\.tool|perl -\w*[pn]e|while (?:IFS=\S* )?read|read|unzip -[lp]|pdftotext|man|env|printenv|ps|pgrep|lsof|du|df|stat|file|curl|http|psql|mysql|sqlite3|type|dir|Get-Content|Get-ChildItem|Select-String)(?:\.exe)?(?: |$)/i;
const QUERIES =
  /^(?:git (?:-[Cc] \S+ |--\S+ )*(?:diff|show|log|blame|grep|status|branch|tag|reflog|shortlog|ls-\w+|cat-file|stash (?:show|list)|range-diff|format-patch)|gh (?:api|search|(?:pr|issue|repo|release) (?:view|diff|list))|(?:kubectl|helm) (?:get|describe|explain|template)|docker (?:ps|images|inspect)|(?:npm|pnpm|pip3?) (?:ls|list|freeze|show)|go (?:doc|list)|cargo tree|terraform (?:plan|show)|surf (?!filter))(?: |$|(?<= ))|\s--help(?: |$)/;
/** Any program's subcommand for looking something up, or its flag for data. A CI log is output like any other. */
const LOOKUP =
  /^(?!go |dart |flutter )\S+ (?:\S+ ){0,2}(?:list|ls|show|get|search|query|describe|view|cat|diff|inspect|explain|dump|capture(?:-pane)?)(?: |$)| (?:--json|(?:-o|--output|--format)[ =](?:json|yaml|csv))(?: |$)/;
/** Steps that print nothing, or only a heading. */
const QUIET = /^(?:echo|printf|cd|pushd|popd|pwd|export|set|for|if|test|true|sleep|done|fi|\[+|\w+=\S*)(?: |$)/;
/** Subcommands that report on their own progress, a line for each thing. */
const CHORE = /^\S+ (?:-\S+ )*(?:install|ci|add|update|upgrade|sync|restore|pull|apply|deploy|publish)(?: |$)/;
const PIPED = 'PIPED:';

/**
 * Whether a command line prints files, diffs, matches or listings, and runs no test or build. It `perhaps` does when
 * it also runs something else, or when only the name of an unknown program's subcommand says so.
 */
export function asksForContent(command: string): 'surely' | 'perhaps' | 'no' {
  const inner = withoutShell(command);
  if (isTestOrBuild(inner)) return 'no';
  const pipelines: string[][] = [];
  for (const step of commandSteps(inner.replace(/(?<!\|)\|&?(?!\|)/g, `|${PIPED}|`))
    .join('\n')
    .split(/(?<!PIPED:)\n(?!PIPED:)/)) {
    pipelines.push(step.split(`\n${PIPED}\n`).map((stage) => stage.replace(/^(?:do|then|else|rtk) /, '')));
  }
  if (!pipelines.some((stages) => stages.every(printsContent))) return 'no';
  return pipelines.flat().every(isKnown) ? 'surely' : 'perhaps';
}

/** Whether a command ends in a check or a chore, so that even varied output is no answer to anything. */
export function isChore(command: string): boolean {
  const last = commandSteps(withoutShell(command)).findLast((step) => !isKnown(step)) ?? '';
  return isTestOrBuild(last) || CHORE.test(last);
}

function withoutShell(command: string): string {
  return /^(?:\S*\/)?(?:ba|z|da)?sh -\w*c (['"])([^]*)\1$/.exec(command.trim())?.[2] ?? command;
}

function isKnown(step: string): boolean {
  return [READERS, QUERIES, QUIET].some((known) => known.test(step));
}

function printsContent(step: string): boolean {
  const bare = step.replace(/"[^"]*"|'[^']*'/g, '""');
  const isLookup = LOOKUP.test(bare) && !/ --log/.test(bare) && !/^(?:echo|which|command|mkdir|cd) /.test(bare);
  const writesElsewhere = /(?:^| )>|^sed (?:-\S+ )*-i|^curl .*-[oO]\b/.test(bare);
  return !writesElsewhere && (isLookup || READERS.test(step) || QUERIES.test(step));
}

/** Whether output is JSON, JSON lines or a diff. Of output that is still running, only the start can be judged. */
export function looksLikeContent(output: string, isWhole: boolean): boolean {
  const text = output.trim();
  if (/^(?:diff --git |commit [\da-f]{40}\b)/.test(text)) return true;
  if (!/^[[{]/.test(text)) return false;
  if (parseJson(text) !== undefined) return true;
  const lines = text.split('\n').filter((line) => line.trim());
  if (!isWhole && /^(?:\[\s*)*(?:\{\s*)?(?:"|-?[\d.]+,)/.test(text) && parseJson(lines[0] ?? '') === undefined)
    return true;
  return (isWhole ? lines : lines.slice(0, -1)).every((line) => parseJson(line) !== undefined) && lines.length > 1;
}
