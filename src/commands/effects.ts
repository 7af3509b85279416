import type { ToolAction } from '../agents/events';
import { resolvePath } from '../base/paths';
import { asksForMore, checkOf } from './checks';
import { folderOf, gitCall, operandsOf, stepsOf, type Step } from './steps';

// What a step or a tool does to files and branches. A step leaves the code alone only if it is known to:
// a check that is wrongly called stale costs one more run.

const PROSE_FILE =
  /\.(?:md|markdown|rst|adoc|log|out|pid|diff|patch)$|(?:^|[\\/])(?:LICENSE|CHANGELOG|README|NOTES)(?:\.txt)?$/i;
const LITTER =
  /(?:^|[\\/])(?:\.DS_Store|\._[^\\/]*|Thumbs\.db|ehthumbs\.db|desktop\.ini|\.directory|\.fuse_hidden\w+|\.nfs\w{8,}|\.#[^\\/]+|#[^\\/]+#|~\$[^\\/]+|\.~lock\.[^\\/]+|\.[^\\/]+\.sw[a-p]|[^\\/]+(?:~|\.pyc|:Zone\.Identifier)|\.eslintcache|\.coverage)$|(?:^|[\\/])(?:__pycache__|__MACOSX|\.(?:pytest|mypy|ruff)_cache|\.idea|\.Trash(?:es|-\d+)|\.Spotlight-V100|\.fseventsd|\$RECYCLE\.BIN)[\\/]/i;
/** Editors, agents and trackers keep their state in hidden folders. Few hold anything that a check reads. */
const TOOL_FOLDER = /(?:^|[\\/])\.(?!\.?[\\/]|(?:cargo|mvn|config|storybook|yarn)[\\/])[^\\/]+[\\/]/;

/** What the system, an editor or an interpreter leaves beside the work. */
export function isLitter(path: string): boolean {
  return LITTER.test(path);
}

/** Whether a check may depend on this file. The path is from the workspace. */
export function isCode(path: string): boolean {
  return !PROSE_FILE.test(path) && !LITTER.test(path) && !TOOL_FOLDER.test(path);
}

const READERS =
  /^(?:cat|bat|tac|nl|head|tail|less|more|sed|g?awk|[efz]?grep|zcat|rg|ag|ack|ls|eza|tree|find|fd|jq|yq|diff|cmp|comm|cut|sort|uniq|tr|wc|column|paste|xxd|od|hexdump|strings|base64|tee|json\.tool|read|man|env|printenv|ps|pgrep|lsof|ss|netstat|du|df|stat|file|curl|http|psql|mysql|sqlite3|redis-cli|type|dir|Get-\w+|Select-\w+|Test-Path|Write-\w+|md5(?:sum)?|sha\d*sum)$/i;
const BYSTANDERS =
  /^(?:|echo|printf|cd|pushd|popd|pwd|export|unset|set|source|\.|for|case|test|\[\[?|true|false|:|exit|sleep|wait|date|which|command|whereis|whoami|id|uname|hostname|basename|dirname|realpath|readlink|seq|mkdir|mktemp|rmdir|kill|pkill|killall|jobs|open|xdg-open|code|pbcopy|clear|Set-Location)$/i;
/** These work on other machines, terminals or trackers. */
const WORKS_ELSEWHERE = /^(?:ping|dig|nc|tmux|kubectl|surf|glab|jira|bd)$/;
const GIT_KEEPS_FILES =
  /^(?:status|diff\S*|show\S*|log|blame|grep|branch|tag|reflog|shortlog|describe|ls-\w+|cat-file|rev-\w+|merge-base|name-rev|for-each-ref|symbolic-ref|check-\S+|range-diff|format-patch|cherry|config|remote|fetch|push|add|commit|notes|worktree|gc|fsck|count-objects|help|version|)$/;
/** Any program's subcommand for looking something up. */
const LOOKS_UP =
  /^\S+ (?:[a-z-]+ ){0,2}(?:list|ls|show|get|search|query|describe|view|cat|diff|inspect|explain|status|info|logs?|ps|images|version(?=$)|which|help|doc|tree|why|outdated|freeze|whoami|capture)(?: |$)| --(?:help|version|dry-run)(?: |$)/;
const INLINE_SCRIPT = /^(?:python[\d.]*|node|bun|ruby|php|perl)(?: -\S+)*(?: -[cep](?: |$)| -$|$)/;
const SCRIPT_WRITES =
  /\bopen\([^)]{1,200}["'][wax]b?\+?["']|write_(?:text|bytes)|(?:write|append|copy)File|(?:File|Bun)\.write|file_put_contents|\b(?:unlink|rename|rmtree|rm|cp)(?:Sync)?\(|shutil|subprocess|child_process|os\.(?:system|remove|replace)|inplace/;

/** Whether a program only prints files or facts. Redirections aside. */
export function isReader({ program, text }: Step): boolean {
  return (
    READERS.test(program) && !/^find.* -(?:delete|exec(?:dir)? (?!grep|cat|ls|wc|head|stat))|^fd.* -[xX] /.test(text)
  );
}

/** Whether a step only serves the others: it prints a heading, waits, or sets something up. */
export function isBystander({ program }: Step): boolean {
  return BYSTANDERS.test(program);
}

/** The files that a step names and writes, removes or moves, as it spells them. */
function filesNamed(step: Step): string[] | undefined {
  const { program, args, text } = step;
  const operands = (list: string[], valued?: RegExp): string[] => [
    ...operandsOf(list, valued),
    ...(list.includes('--') ? list.slice(list.indexOf('--') + 1) : []),
  ];
  const git = gitCall(step);
  if (git.verb === 'rm' || git.verb === 'mv') return git.args.includes('--cached') ? [] : operands(git.args);
  if (git.verb === 'restore')
    return /--staged|-S\b/.test(text) && !/--worktree/.test(text) ? [] : operands(git.args, /^(?:-s|--source)$/);
  if (git.verb === 'checkout' && git.args.includes('--')) return git.args.slice(git.args.indexOf('--') + 1);
  if (/^(?:rm|mv|tee|touch|truncate|unlink|Remove-Item|Move-Item|Set-Content|Add-Content)$/i.test(program))
    return operands(args, /^(?:-s|-Value)$/);
  if (/^(?:cp|ln|rsync|Copy-Item)$/i.test(program)) return operands(args).slice(-1);
  if (/^(?:curl|sort)$/.test(program) && !/ -\w*O\b/.test(text))
    return args.filter((_, index) => /^(?:-[a-zA-Z]*o|--output)$/.test(args[index - 1] ?? ''));
  const isInPlace =
    /^(?:g?sed|perl|yq|g?awk)$/.test(program) && args.some((arg) => /^-[a-zA-Z0]{0,3}i|^--in-?place/.test(arg));
  if (!isInPlace) return undefined;
  const scriptFlag = /^(?:-[a-zA-Z]*[ef]|--expression)$/;
  const files = operands(args, scriptFlag).filter((word) => word !== '' && word !== '.bak');
  const named = args.some((arg) => scriptFlag.test(arg)) ? files : files.slice(1);
  return named.length > 0 ? named : ['*'];
}

/** The files that a step is known to write, from `start`. A path that cannot be placed stays as it is, with `$/` before. */
export function filesWritten(step: Step, start: string | null): string[] {
  const folder = folderOf(gitCall(step), start);
  const given = filesNamed(step);
  const named = step.wrappers.includes('xargs') && given?.length === 0 ? ['*'] : (given ?? []);
  return [...named, ...step.outputs.map(({ file }) => file.text)]
    .filter((path) => !/^(?:\/dev\/\w+|nul|\$null|-)$/i.test(path))
    .map((path) => (/^[~$]/.test(path) ? path : resolvePath(folder ?? '$', path)));
}

/** Whether a step may change files other than those of `filesWritten`. */
export function mayChangeOtherFiles(step: Step): boolean {
  const { program, text, input } = step;
  if (filesNamed(step)) return false;
  if (program === 'git') {
    const { verb, args } = gitCall(step);
    const makesBranch = /^(?:checkout|switch)$/.test(verb) && /^-[bcBC]$/.test(args[0] ?? '') && args.length === 2;
    const keepsFiles =
      /^(?:stash (?:list|show|drop)|submodule status)|^reset(?!.* --(?:hard|merge|keep))|^(?:clean|apply).* (?:-n|--dry-run|--check)/;
    return !GIT_KEEPS_FILES.test(verb) && !makesBranch && !keepsFiles.test([verb, ...args].join(' '));
  }
  if (program === 'gh')
    return /^gh (?:co|\w+ (?:checkout|clone|sync|download)|pr merge.* (?:-d|--delete-branch))\b/.test(text);
  if (/^(?:docker|podman)(?:-compose)?$/.test(program)) return / cp /.test(text);
  if (isReader(step) || isBystander(step) || WORKS_ELSEWHERE.test(program)) return program === 'curl';
  const check = checkOf(step);
  if (check)
    return (
      /\bfix\b|^pre-commit/.test(text.replace(/ [^-].*[/.].*/, '')) ||
      (asksForMore(step) && /write|update|bless|correct|apply| -[uaA]\b/i.test(step.alone ?? text))
    );
  if (INLINE_SCRIPT.test(text)) return SCRIPT_WRITES.test(text + input);
  return !LOOKS_UP.test(text) || /^(?:go|dart pub|flutter pub|mix deps) get/.test(text);
}

const EDITING_VERB = /\b(?:edit|write|replace|insert|patch|apply|rename|refactor\w*|move|(?:re)?format)\b/;
const OTHER_VERB =
  /\b(?:create|update|delete|remove|save|append|copy)\b.*\b(?:files?|folder|directory|lines?|symbol|cell)\b/;
const NOT_A_FILE =
  /\b(?:todos?|tasks?|stdin|bash|shell|powershell|agent|memory|issue|comment|plan|page|message|note|card|query|browser)\b/;

/** A call as the edit that it is, where a tool from an MCP server or an extension changes files. */
export function asEdit(name: string, action: ToolAction): ToolAction {
  if (action.type !== 'other' || !/[_-]/.test(name)) return action;
  const words = name
    .replace(/^mcp__.*?__/, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .toLowerCase();
  if (NOT_A_FILE.test(words) || !(EDITING_VERB.test(words) || OTHER_VERB.test(words))) return action;
  const { target = '' } = action;
  return { type: 'edit', paths: /^(?:[A-Za-z]:)?[^\n:]*[\\/.]\w[^\s:]*$/.test(target.slice(0, 1000)) ? [target] : [] };
}

/** The branch after a step: the same, another, or null where that cannot be told. */
export function branchAfter(step: Step, branch: string | null): string | null {
  if (/^gh (?:co|pr checkout)\b/.test(step.text)) return null;
  const { verb, args } = gitCall(step);
  if ((verb !== 'checkout' && verb !== 'switch') || args.includes('--')) return branch;
  const [name = '', other] = operandsOf(args);
  if (verb === 'switch' || args.some((arg) => /^-\w*[bB]$/.test(arg))) return /^[\w/.-]+$/.test(name) ? name : null;
  // `git checkout X` takes a file as well as a branch.
  if (other !== undefined || /^\.|\.[a-z]+$|\/$/i.test(name)) return branch;
  return /^[\w/.-]+$/.test(name) ? name : null;
}

/** The branches that a line's `git push` went to: by git's own report, or else the current one for a bare push. */
export function branchesPushed(command: string, output: string, before: string | null): string[] {
  let branch = before;
  const implied: string[] = [];
  let pushes = false;
  for (const step of stepsOf(command)) {
    branch = branchAfter(step, branch);
    const { verb, args } = gitCall(step);
    if (verb !== 'push') continue;
    pushes = true;
    const [, refspec = 'HEAD'] = operandsOf(args, /^(?:-o|--push-option)$/);
    if (refspec === 'HEAD' && branch && !args.includes('--tags')) implied.push(branch);
  }
  if (!pushes) return [];
  const end = output.slice(-20_000);
  // A fetch reports in the same form, into `origin/…` or FETCH_HEAD, under `From`.
  const report = end
    .split(/^(?=From |To )/m)
    .filter((part) => !part.startsWith('From '))
    .join('');
  const reported = [
    ...report.matchAll(/^ *(?:[-+*!=] +)?(?:\[[\w ]+\]|[\da-f]+\.{2,3}[\da-f]+) +\S+ -> (\S+)/gm),
  ].flatMap(([, name]) => name ?? []);
  if (reported.length > 0 || /^(?:Everything up-to-date|fatal: )/m.test(end)) return reported;
  const committedOn = /^\[([^\s\]]+) (?:\(root-commit\) )?[\da-f]{7,}\]/m.exec(end)?.[1];
  return committedOn && implied.length > 0 && branch === before ? [committedOn] : implied;
}

/** Whether a line sends work elsewhere, which a handoff should not cut across. */
export function isUpload(command: string): boolean {
  return stepsOf(command).some(({ text }) =>
    /^(?:scp|rsync|twine)\b|^\S+ (?:\S+ )?(?:push|publish|deploy|upload)\b/.test(text),
  );
}
