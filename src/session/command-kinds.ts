import { oneLine } from '../text/clip';

// Hints from a command's text. A shell line cannot be understood without running it, so none of these is proof.

const WRAPPERS =
  /^(?:\w+=\S* |(?:sudo|time|env|npx|bunx|nice|command|xvfb-run|(?:bundle|pnpm|npm|yarn) exec|(?:uv|poetry|pipenv|pdm|hatch) run|python[\d.]* -m|timeout \S+|surf run) (?:-\S* )*)+/;
const CHECKERS =
  /^(?:pytest|unittest|tox|nox|jest|vitest|mocha|ava|tap|rspec|phpunit|pest|ctest|tsc|vue-tsc|eslint|biome|oxlint|ruff|mypy|pyright|flake8|pylint|rubocop|golangci-lint|shellcheck|swiftlint|make|ninja|cmake|mvnw?|gradlew?|xcodebuild|msbuild|bazel|sbt|javac|gcc|g\+\+|clang|rustc|webpack|prove)(?: |$)/;
const RUNNERS =
  /^(?:npm|pnpm|yarn|bun|deno|cargo|go|dotnet|swift|mix|flutter|dart|mise|just|task|rake|rails|composer|turbo|nx|zig|vite|next|astro|playwright|cypress|docker|node|php artisan|python[\d.]* manage\.py) /;
const CHECK_WORD =
  /[ :/-](?:t|tests?|nextest|specs?|build|lint|check|typecheck|type-check|tsc|vet|clippy|compile|verify|analyze|e2e)(?:[ :-]|$)/;
/** `--test` asks for a check. `--test-id` and `--no-build` do not. */
const COMPOUND_FLAG = / --\w+-\S*/g;
const CHECK_SCRIPT = /^(?:(?:ba)?sh )?\S*(?:test|build|lint|check)[\w-]*\.sh\b/;
const INSTALLS_OR_WATCHES = /^\S+ (?:install|i|add|remove|view|info)\b|--(?:version|help|watch)\b/;

const CHECKS_NOTHING =
  /--(?:collect-only|listTests|list|dry-run)(?: |$)|^make (?:clean|run|serve|dev|start|deploy|help|up|down|fmt|format)(?: \d?>.*)?$|^docker compose up\b/;
const INNER_SHELL = /^(?:\/\w+)*\/?(?:ba|z)?sh -l?c (["'])([^"']*)\1/;
const LONGEST_SHELL = 4000;

/** The start of a command, without the text of its here-documents or a `bash -c` around it. */
export function shellOf(command: string): string {
  if (!command.includes('<<')) return command.slice(0, LONGEST_SHELL).replace(INNER_SHELL, '$2');
  let shell = '';
  let closer: string | undefined;
  for (const line of command.split('\n')) {
    if (shell.length > LONGEST_SHELL) break;
    if (closer === undefined) {
      const opener = /(?<!<)<<-? ?['"\\]?(\w+)['"]?/.exec(line);
      shell += `${opener ? line.replace(opener[0], '') : line}\n`;
      closer = opener?.[1];
    } else if (line.trim() === closer) closer = undefined;
  }
  return shell.slice(0, LONGEST_SHELL);
}

/** The simple commands of a shell line, without wrappers, variables or a program's folder. */
export function commandSteps(command: string): string[] {
  return shellOf(command)
    .replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/[;|&\n]/g, ' '))
    .split(/&&|\|\|?|[;\n]/)
    .map((step) =>
      oneLine(step)
        .replace(/^[ ({]+/, '')
        .replace(WRAPPERS, ''),
    )
    .map((step) => step.replace(/^[^\s/]*(?:\/[^\s/]*)*\//, ''))
    .filter(Boolean);
}

/** The steps of a command that test, build, lint or type-check. */
export function checkSteps(command: string): string[] {
  return commandSteps(command).filter(
    (step) =>
      !INSTALLS_OR_WATCHES.test(step) &&
      !CHECKS_NOTHING.test(step) &&
      (CHECKERS.test(step) ||
        CHECK_SCRIPT.test(step) ||
        (RUNNERS.test(step) && CHECK_WORD.test(step.replace(/["'].*/, '').replace(COMPOUND_FLAG, '')))),
  );
}

export function isTestOrBuild(command: string): boolean {
  return checkSteps(command).length > 0;
}

/** `npm test | tail` exits 0 whatever the tests do. */
export function hidesExitCode(command: string): boolean {
  return /\| ?(?:tail|head|grep|tee)\b/.test(command);
}

export function isUpload(command: string): boolean {
  return commandSteps(command).some((step) =>
    /^(?:scp|rsync|twine)\b|^\S+ (?:\S+ )?(?:push|publish|deploy|upload)\b/.test(step),
  );
}
