// What known programs do: which of them test, lint or build, and which change files or branches.
// Only a check that is listed here is ever offered for running again.
import type { ToolAction } from '../agents/events';
import { baseName, resolvePath } from '../base/paths';
import { folderOf, gitCall, operandsOf, stepsOf, type Step } from './steps';

type CheckKind = 'test' | 'lint' | 'build';

export interface Check {
  step: Step;
  kind: CheckKind;
  /**
   * `safe`: known to check and to do nothing else. `known`: it checks, and may do more, such as fixing or installing.
   * `guessed`: only a part of a script's name says so.
   */
  certainty: 'safe' | 'known' | 'guessed';
}

type Found = Omit<Check, 'step'>;

/** Programs and subcommands that check, by the start of the step's text. */
const TOOLS: [Found, RegExp][] = [
  [
    { kind: 'test', certainty: 'safe' },
    /^(?:pytest|py\.test|unittest|doctest|nose2|jest|vitest|mocha|ava|tap|jasmine|rspec|phpunit|paratest|pest|ctest|prove|bats|busted|gotestsum|(?:go|cargo|deno|bun|dotnet|swift|mix|flutter|dart|zig(?: build)?|bazel(?:isk)?|stack|cabal|lein|meson|forge|playwright|ng|rails|artisan|django-admin|manage\.py) test|cargo (?:t|nextest run)|cypress run|crystal spec|(?:node|tsx)(?: -\S+(?: [^-\s]\S*)?)* --test)(?: |$)/,
  ],
  [
    { kind: 'lint', certainty: 'safe' },
    /^(?:tsc|tsgo|vue-tsc|svelte-check|eslint|oxlint|stylelint|markdownlint(?:-cli2)?|mypy|(?:based)?pyright|flake8|pylint|rubocop|phpstan|psalm|phpcs|shellcheck|swiftlint|staticcheck|actionlint|hadolint|yamllint|golangci-lint run|(?:ruff|biome|ty|astro|manage\.py) check|biome (?:lint|ci)|go vet|cargo (?:check|clippy)|deno (?:check|lint)|(?:flutter|dart) analyze|(?:next|ng|buf|helm) lint|mix (?:credo|dialyzer)|terraform validate|(?:node|bun) --check|php -l|(?:prettier|black|isort|(?:ruff|mix) format|(?:cargo|deno) fmt)(?: \S+)* --check(?:-\w+)?)(?: |$)/,
  ],
  [
    { kind: 'build', certainty: 'safe' },
    /^(?:(?:go|cargo|dotnet|swift|zig|bazel(?:isk)?|vite|next|astro|ng|stack|cabal) build|mix compile|cmake --build \S+(?= -j|$))(?: |$)/,
  ],
  [{ kind: 'test', certainty: 'known' }, /^(?:tox|nox|xcodebuild(?: \S+)* test)(?: |$)/],
  [{ kind: 'lint', certainty: 'known' }, /^(?:pre-commit run|ruff (?!format))/],
  [
    { kind: 'build', certainty: 'known' },
    /^(?:cmake|xcodebuild|msbuild|javac|kotlinc|gcc|g\+\+|cc|clang(?:\+\+)?|rustc|webpack|(?:docker|podman)(?: compose| buildx)? build)(?: |$)/,
  ],
];

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun|composer|deno|lerna)$/;
/** Each operand of these is a target. */
const BUILD_TOOL = /^(?:g?make|ninja|mvnw?|gradlew?|sbt|rake|just|task|turbo|invoke|poe|mage)$/;
const RUNNER_FLAGS =
  /^(?:-[CFwfpPxl]|-pl|--(?:filter|prefix|cwd|dir|workspace|scope|directory|file|tests|projects|exclude-task|jobs))$/;
const INTERPRETER = /^(?:(?:ba|z)?sh|python[\d.]*|node|tsx|ruby|php|perl|pwsh)$/;

const NAMES: [CheckKind, RegExp][] = [
  ['test', /^(?:t|tests?|specs?|e2e|unittest|pytest|jest|vitest)$/],
  ['lint', /^(?:lint|eslint|check|typecheck|tsc|mypy|vet|clippy|analy[sz]e|verify|validate)$/],
  ['build', /^(?:build|compile|assemble)$/],
];
/** What may stand beside a conventional name without changing what it does: `test:unit`, `lint-css`. */
const QUALIFIER =
  /^(?:unit|integration|int|functional|ci|all|fast|quick|short|race|run|once|cov|coverage|types?|[jt]s|css|py|python|go|rust|java|kotlin|debug|frontend|backend|api|web|ui|app|server|client|core|lib|node|browser)$/;

/** A word in a name, a flag or a variable that asks for more than a verdict. */
const DOES_MORE =
  /(?<![a-z])(?:fix|write|update|overwrite|bless|accept|regen|record|autocorrect|apply|unsafe|deploy|publish|release(?<!--release)|push|upload|install|clean|delete|remove|reset|drop|seed|migrate|destroy|prod|production|live|exec|watch|serve)(?![a-z])/i;
const REWRITING_FLAG =
  /^(?:go|dotnet|zig) \w+.* (?:-o|--output|--prefix)[ =]|^(?:jest|vitest|bun|npm|pnpm|yarn|playwright|tap|ava)\b.* -u(?: |$)|^rubocop.* -[aAx](?: |$)/;
const CHECKS_NOTHING =
  / (?:--(?:version|help|init|watch(?:All)?(?:=true)?|ui|dry-run|collect-only|co|list(?:-?[tT]ests)?|showConfig|print-config|fixtures)|-list)(?: |$)|^(?:g?make|ninja|ctest)(?: \S+)* -[nN](?: |$)|^(?:vitest|jest) (?:watch|dev|list|init)\b|^\S+ -[hV]$|^tsc(?: \S+)* -[wv](?: |$)|^cmake -E/;

const MAVEN_PHASES = new Map<string, Found>([
  ['compile', { kind: 'build', certainty: 'safe' }],
  ['test-compile', { kind: 'build', certainty: 'safe' }],
  ['test', { kind: 'test', certainty: 'safe' }],
  ['verify', { kind: 'test', certainty: 'safe' }],
  ['package', { kind: 'build', certainty: 'safe' }],
  ['install', { kind: 'build', certainty: 'known' }],
]);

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

const EDITING_VERB = /\b(?:edit|write|replace|insert|patch|apply|rename|refactor\w*|move|(?:re)?format)\b/;
const OTHER_VERB =
  /\b(?:create|update|delete|remove|save|append|copy)\b.*\b(?:files?|folder|directory|lines?|symbol|cell)\b/;
const NOT_A_FILE =
  /\b(?:todos?|tasks?|stdin|bash|shell|powershell|agent|memory|issue|comment|plan|page|message|note|card|query|browser)\b/;

/** Most of an agent's commands only look around. A false answer here spares reading them as steps. */
export function mayHoldCheck(command: string): boolean {
  return !/^(?:git|gh|sed|rg|grep|cat|ls|nl|find|head|tail|wc) [^;&|\n]*(?:\| ?(?:sed|head|tail|sort|wc) [^;&|\n]*)?$/.test(
    command,
  );
}

export function checksIn(command: string): Check[] {
  return mayHoldCheck(command) ? stepsOf(command).flatMap((step) => checkOf(step) ?? []) : [];
}

export function checkOf(step: Step): Check | undefined {
  const found = CHECKS_NOTHING.test(step.text) ? undefined : classify(step.program, step.args);
  if (!found) return undefined;
  const isHarmless = found.certainty === 'safe' && !asksForMore(step);
  return { step, ...found, ...(found.certainty === 'safe' && !isHarmless && { certainty: 'known' }) };
}

/** Whether a pass of one check makes up for another: it is the same, or the whole of which the other is a part. */
export function covers(whole: string, part: string): boolean {
  const bare = (check: string): string =>
    check.replace(/ (?:\.\/\.\.\.|\.|run|-[qvxs]+|--(?:verbose|quiet|silent|noEmit))(?= |$)/g, '');
  return `${bare(part)} `.startsWith(`${bare(whole)} `);
}

/** Whether its flags or variables make a check change something. A test's name or path may say anything. */
function asksForMore({ args, alone, text }: Step): boolean {
  const flags = args.filter((arg) => /^--?[a-zA-Z]/.test(arg) && !/^--no-|=false$/.test(arg));
  const variables = [...args, ...(alone?.split(' ') ?? [])].filter((word) => /^[A-Z][A-Z\d_]*=/.test(word));
  const names = flags.map((flag) => flag.replace(/(?<!env|mode|target|profile)=.*/, ''));
  const places = args.filter((_, index) => /^--(?:env|mode|target|profile|stage)$/.test(args[index - 1] ?? ''));
  return REWRITING_FLAG.test(text) || [...names, ...variables, ...places].some((word) => DOES_MORE.test(spaced(word)));
}

const spaced = (name: string): string => name.replace(/([a-z])([A-Z])/g, '$1 $2');

function classify(program: string, args: string[]): Found | undefined {
  const rest = program === 'cargo' ? args.filter((arg) => !/^(?:\+|-q$|--(?:offline|locked)$)/.test(arg)) : args;
  const text = [program.replace(/(?<=.)@.*/, ''), ...rest.slice(0, 40)].join(' ');
  const tool = TOOLS.find(([, pattern]) => pattern.test(text));
  if (tool) return tool[0];
  const operands = operandsOf(args, RUNNER_FLAGS).filter((word) => !/^\w+=|^\d+$/.test(word));
  if (BUILD_TOOL.test(program)) return ofTargets(program, operands);
  if (PACKAGE_MANAGER.test(program) || program === 'mise') return ofScript(program, operands, args);
  if (program === 'nx') return ofNx(operands);
  if (INTERPRETER.test(program)) {
    const [file] = args.some((arg) => /^-[ce]$|^--eval/.test(arg)) ? [] : operands;
    if (file === undefined) return undefined;
    const isEntry = /^(?:artisan|manage\.py|phpunit|pest|rails|gradlew|mvnw|jest|mocha|vitest|tsc)$/.test(
      baseName(file),
    );
    return isEntry ? classify(baseName(file), args.slice(args.indexOf(file) + 1)) : ofFileName(baseName(file));
  }
  return /\.(?:sh|py|ps1)$/.test(program) ? ofFileName(program) : undefined;
}

function ofScript(program: string, operands: string[], args: string[]): Found | undefined {
  const named = operands[0] === 'workspace' ? operands.slice(2) : operands;
  const isRun = /^(?:run|run-script|task)$/.test(named[0] ?? '');
  const [name, ...others] = isRun ? named.slice(1) : named;
  // These need `run` before most names: `npm build` and `deno compile` are something else.
  if (name === undefined || (!isRun && /^(?:npm|deno)$/.test(program) && !/^(?:t|test)$/.test(name))) return undefined;
  if (program === 'mise' && others.includes(':::'))
    return ofTargets(program, [name, ...others.filter((word) => word !== ':::')]);
  if (/\s/.test(name)) return undefined;
  if (/\.\w+$/.test(name)) return ofFileName(baseName(name));
  const runsProgram = program !== 'npm' && program !== 'mise' && !PACKAGE_MANAGER.test(name);
  return (runsProgram ? classify(name, args.slice(args.indexOf(name) + 1)) : undefined) ?? ofName(name);
}

function ofNx([verb = '', ...rest]: string[]): Found | undefined {
  if (verb === 'run') return ofName(rest[0]?.split(':').slice(1).join(':') ?? '');
  return verb === 'run-many' || verb === 'affected' ? ofTargets('nx', rest) : ofName(verb);
}

function ofTargets(program: string, operands: string[]): Found | undefined {
  const targets = operands.filter((word) => word !== 'run');
  // The default target usually builds, but a Makefile can make it anything.
  if (/^(?:g?make|ninja)$/.test(program) && targets.every((target) => target === 'all'))
    return { kind: 'build', certainty: 'known' };
  const found = targets.map((target): Found | undefined => {
    if (program.startsWith('mvn')) return MAVEN_PHASES.get(target);
    return ofName(program.startsWith('gradle') ? target.replace(/.*:/, '') : target);
  });
  const checks = found.filter((check) => check !== undefined);
  const main = checks.find(({ kind }) => kind === 'test') ?? checks[0];
  const isSafe = found.every((check) => check?.certainty === 'safe');
  return main && (main.certainty === 'safe' && !isSafe ? { ...main, certainty: 'known' } : main);
}

/** A task's name counts when it is conventional, and is a guess when it only holds such a name. */
function ofName(name: string): Found | undefined {
  const parts = spaced(name)
    .toLowerCase()
    .split(/[\s:_./-]+/)
    .filter(Boolean);
  const kindOf = (part: string): CheckKind | undefined => NAMES.find(([, names]) => names.test(part))?.[0];
  const kinds = parts.map(kindOf);
  const kind = kinds.includes('build') ? 'build' : kinds.find((found) => found !== undefined);
  if (!kind || (parts.length > 1 && parts.includes('t'))) return undefined;
  if (parts.every((part) => kindOf(part) ?? QUALIFIER.test(part))) return { kind, certainty: 'safe' };
  if (parts.some((part) => part !== 'fix' && DOES_MORE.test(part))) return undefined;
  return { kind, certainty: /^(?:lint|test|build|typecheck):/.test(name) ? 'known' : 'guessed' };
}

/** What a script does is written in the script, so its name is never more than a guess. */
function ofFileName(file: string): Found | undefined {
  const found = ofName(file.replace(/\.\w+$/, ''));
  return found && { kind: found.kind, certainty: 'guessed' };
}

/** Whether a program only prints files or facts. Redirections aside. */
export function isReader({ program, text }: Step): boolean {
  return (
    READERS.test(program) && !/^find.* -(?:delete|exec(?:dir)? (?!grep|cat|ls|wc|head|stat))|^fd.* -[xX] /.test(text)
  );
}

/** Whether a step only serves the others: it prints a heading, waits, or sets something up. */
export function isSetupStep({ program }: Step): boolean {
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

/** Whether a step may change files other than those of `filesWritten`. In doubt it may, which costs one more run. */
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
  if (isReader(step) || isSetupStep(step) || WORKS_ELSEWHERE.test(program)) return program === 'curl';
  const check = checkOf(step);
  if (check)
    return (
      /\bfix\b|^pre-commit/.test(text.replace(/ [^-].*[/.].*/, '')) ||
      (asksForMore(step) && /write|update|bless|correct|apply| -[uaA]\b/i.test(step.alone ?? text))
    );
  if (INLINE_SCRIPT.test(text)) return SCRIPT_WRITES.test(text + input);
  return !LOOKS_UP.test(text) || /^(?:go|dart pub|flutter pub|mix deps) get/.test(text);
}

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
