import { baseName } from '../base/paths';
import { operandsOf, stepsOf, type Step } from './steps';

// Which steps test, lint or build. Only what is listed here is ever offered for running again.

export type CheckKind = 'test' | 'lint' | 'build';

export interface Check {
  step: Step;
  kind: CheckKind;
  /**
   * `safe`: known to check and to do nothing else. `known`: it checks, and may do more, such as fixing or installing.
   * `guessed`: only a part of a script's name says so.
   */
  standing: 'safe' | 'known' | 'guessed';
}

type Found = Omit<Check, 'step'>;

/** Programs and subcommands that check, by the start of the step's text. */
const TOOLS: [Found, RegExp][] = [
  [
    { kind: 'test', standing: 'safe' },
    /^(?:pytest|py\.test|unittest|doctest|nose2|jest|vitest|mocha|ava|tap|jasmine|rspec|phpunit|paratest|pest|ctest|prove|bats|busted|gotestsum|(?:go|cargo|deno|bun|dotnet|swift|mix|flutter|dart|zig(?: build)?|bazel(?:isk)?|stack|cabal|lein|meson|forge|playwright|ng|rails|artisan|django-admin|manage\.py) test|cargo (?:t|nextest run)|cypress run|crystal spec|(?:node|tsx)(?: -\S+(?: [^-\s]\S*)?)* --test)(?: |$)/,
  ],
  [
    { kind: 'lint', standing: 'safe' },
    /^(?:tsc|tsgo|vue-tsc|svelte-check|eslint|oxlint|stylelint|markdownlint(?:-cli2)?|mypy|(?:based)?pyright|flake8|pylint|rubocop|phpstan|psalm|phpcs|shellcheck|swiftlint|staticcheck|actionlint|hadolint|yamllint|golangci-lint run|(?:ruff|biome|ty|astro|manage\.py) check|biome (?:lint|ci)|go vet|cargo (?:check|clippy)|deno (?:check|lint)|(?:flutter|dart) analyze|(?:next|ng|buf|helm) lint|mix (?:credo|dialyzer)|terraform validate|(?:node|bun) --check|php -l|(?:prettier|black|isort|(?:ruff|mix) format|(?:cargo|deno) fmt)(?: \S+)* --check(?:-\w+)?)(?: |$)/,
  ],
  [
    { kind: 'build', standing: 'safe' },
    /^(?:(?:go|cargo|dotnet|swift|zig|bazel(?:isk)?|vite|next|astro|ng|stack|cabal) build|mix compile|cmake --build \S+(?= -j|$))(?: |$)/,
  ],
  [{ kind: 'test', standing: 'known' }, /^(?:tox|nox|xcodebuild(?: \S+)* test)(?: |$)/],
  [{ kind: 'lint', standing: 'known' }, /^(?:pre-commit run|ruff (?!format))/],
  [
    { kind: 'build', standing: 'known' },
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
  const isHarmless = found.standing === 'safe' && !asksForMore(step);
  return { step, ...found, ...(found.standing === 'safe' && !isHarmless && { standing: 'known' }) };
}

/** Whether a pass of one check makes up for another: it is the same, or the whole of which the other is a part. */
export function covers(whole: string, part: string): boolean {
  const bare = (check: string): string =>
    check.replace(/ (?:\.\/\.\.\.|\.|run|-[qvxs]+|--(?:verbose|quiet|silent|noEmit))(?= |$)/g, '');
  return `${bare(part)} `.startsWith(`${bare(whole)} `);
}

/** Whether its flags or variables make a check change something. A test's name or path may say anything. */
export function asksForMore({ args, alone, text }: Step): boolean {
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
    return { kind: 'build', standing: 'known' };
  const found = targets.map((target): Found | undefined => {
    if (program.startsWith('mvn')) return MAVEN_PHASES.get(target);
    return ofName(program.startsWith('gradle') ? target.replace(/.*:/, '') : target);
  });
  const checks = found.filter((check) => check !== undefined);
  const main = checks.find(({ kind }) => kind === 'test') ?? checks[0];
  const isSafe = found.every((check) => check?.standing === 'safe');
  return main && (main.standing === 'safe' && !isSafe ? { ...main, standing: 'known' } : main);
}

const MAVEN_PHASES = new Map<string, Found>([
  ['compile', { kind: 'build', standing: 'safe' }],
  ['test-compile', { kind: 'build', standing: 'safe' }],
  ['test', { kind: 'test', standing: 'safe' }],
  ['verify', { kind: 'test', standing: 'safe' }],
  ['package', { kind: 'build', standing: 'safe' }],
  ['install', { kind: 'build', standing: 'known' }],
]);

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
  if (parts.every((part) => kindOf(part) ?? QUALIFIER.test(part))) return { kind, standing: 'safe' };
  if (parts.some((part) => part !== 'fix' && DOES_MORE.test(part))) return undefined;
  return { kind, standing: /^(?:lint|test|build|typecheck):/.test(name) ? 'known' : 'guessed' };
}

/** What a script does is written in the script, so its name is never more than a guess. */
function ofFileName(file: string): Found | undefined {
  const found = ofName(file.replace(/\.\w+$/, ''));
  return found && { kind: found.kind, standing: 'guessed' };
}
