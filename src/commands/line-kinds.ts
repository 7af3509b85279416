// What a line of output is, from its shape alone.

export type LineKind =
  | 'blank'
  | 'binary'
  /** A bar, a spinner or a row of dots. */
  | 'progress'
  /** A test that passed, was skipped or has only started. */
  | 'pass'
  /** Downloads, compiler invocations, routine log lines, advice on flags. */
  | 'chatter'
  | 'totals'
  /** A runner or a compiler says that something failed. */
  | 'verdict'
  /** An error message, which a passing test may have logged on purpose. */
  | 'error'
  /** A wrapper says that its child failed, but not why. */
  | 'epilogue'
  | 'warning'
  /** What a test says, after its own file and line. */
  | 'remark'
  /** Expected and actual values. */
  | 'comparison'
  | 'frame'
  | 'library frame'
  | 'source'
  | 'plain';

const JUDGED = 400;
/** CI time stamps, and the labels of Docker, Compose, Turborepo, pnpm, Bun, mise, concurrently and Valgrind. */
const MARGIN =
  /^(?:(?:[^\t]{1,80}\t[^\t]{1,80}\t)?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z ?|#\d+ \d+\.\d+ |[a-z][\w.-]{1,40}[-_]\d+ +\| |[@\w/.-]{1,60}[: ](?:build|test|lint|typecheck|check)(?::[\w-]+)?: |\[(?!error|warn|info|debug|gw\d)[a-z][\w:-]{0,30}\] |\[\d\] |==\d+== (?!ERROR)|remote: |\[INFO\] (?=Tests run|BUILD)|\[(?:ERROR|WARNING)\] (?=Tests run: [^<]*$))/;

/** The start of a line, without its indentation or the margin that a wrapper put before it. */
export function bodyOf(line: string): { body: string; indent: number } {
  const inner = line.slice(0, JUDGED).replace(MARGIN, '');
  return { body: inner.trim(), indent: inner.length - inner.trimStart().length };
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

const PLACE = /(?:[A-Za-z]:)?[^\s:()"'=]{0,250}(?:\.[A-Za-z][\w+]{0,9}|[Mm]akefile|Dockerfile)(?::\d+|\(\d+(?:,\d+)?\))/
  .source;
const placed = (rest: RegExp): RegExp => new RegExp(`^(?:at |\\.?\\/)?${PLACE}${rest.source}`);

const PASS = anyOf(
  /^(?:[✓✔√↓○﹣]|\((?:pass|skip|todo)\)|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT|NAME)|# Subtest:|ok \d+\b)/,
  /^(?:PASS(?:ED)?\b:? +\S|Passed \S|\[ +(?:RUN|OK) +\]|Start +\d+: |(?:\?|ok)\s.*\[no test|not ok .*# TODO)/,
  /(?:\.\.\.? (?:ok|ignored|skipped\b.*)|\.{4}(?:\(no files to check\))?(?:Passed|Skipped)| Passed +[\d.]+ sec)$/,
  /\S (?:PASSED|SKIPPED|XFAIL)(?: \(.*\))?(?: +\[ *\d+%\])?$|^\[gw\d+\] .{0,8} PASSED /,
  /^\[ *(?:OK|ok|PASS(?:ED)?|SKIP(?:PED)?) *\] \D|\.{3} ?(?:PASS(?:ED)?|OK)(?: \(.*\))?$|^(?:ok|skipping): \[|^[\d:]{5} \+\d+(?: [~-]\d+)*: (?!.*(?:\[E\]|tests (?:passed!|failed\.))$)/,
  /^Test (?:Case|Suite) '.*' (?:started|passed)\b/,
);
const PROGRESS = anyOf(
  /\d%\s?[|[]|[█▉▊▓▒░■]{3}|\[[=#>. -]{10,}\]|^[⠀-⣿]|[━#=]{5} +[\d.]+ ?(?:%|\/[\d.]+ [kMG]B)/,
  /^(?:\S+ )?[.sxFE·]+ *(?:\[ *\d+%\]|\d+ \/ \d+ \( *\d+%\))$|^[.·]{4,}$|^Progress\b|^(?:remote: )?\w+(?: \w+)?:? +\d+%(?: \(|$)/,
);
const FAILED_CHECK = anyOf(
  /^(?:--- FAIL|=== FAIL|FAIL(?:ED|URE)?\b[:!]? *\S|ERROR: \w+ \(|\(fail\)|not ok\b|[✕✗✘×✖❌] *(?!\d+ problem)\S|● (?:.* › |[\w ]{0,30}(?:Error|failed)))/,
  /^(?:_{3,} (?!coverage|summary).* _{3,}$|_ \S+ _$|---- .* std(?:out|err) ----$|\[ +FAILED +\]|Failed \S+ \[|#\s+Failed test|rspec \.\/|\d+\) (?:Failure|Error):)/,
  /(?:\.\.\.? |\.{4})(?:FAIL|FAILED|ERROR|Failed)$|::\S+ ERROR\b|\S FAILED(?: +\[ *\d+%\])?$|<<< (?:FAILURE|ERROR)|\*\*\*(?:Failed|Timeout|Exception)/,
  /^(?:panic: |fatal error: |thread .* panicked|error\[\w+\]|error TS\d|##\[error\]|::error|CONFLICT \(|CMake Error|e: |--> \S+:\d)/,
  /^\d+:\d+ +error |^\S.* ━{5,}$|^⎯+ \w|Sanitizer: |WARNING: DATA RACE|undefined reference to|multiple definition of/,
  /^(?:#\s*)?Unhandled (?:error|[Rr]ejection|exception)|^Segmentation fault|\(core dumped\)|^\* What went wrong/,
  /\[ *FAIL(?:ED|URE)? *\]|\*\*\* FAILED|\.{3} ?FAIL(?:ED)?\b|\S \[E\]$|^In \S+ line \d+:$|^Invalid (?:read|write|free)\b.* \d+$/,
);
const TOTALS = anyOf(
  /^(?:[#ℹ] (?:tests|pass|fail) \d+$|ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?! \[no tests)|(?:PASS|OK|FAIL)$|OK \(|FAILED \(|(?:Result|RESULT): [A-Z]|(?:Passed|Failed): +\d+$|Files=\d)/,
  /^(?:Tests?(?: Suites| Files| run| result)?|test result|Specs|Test Summary|Total tests|Tasks|(?:Passed|Failed)! +- Failed):? +(?:\d|ok|FAILED|Failed)/,
  /^[=✖✓✔⚠ ]*(?:Found |Ran |Executed |Checked |DONE |All |(?:ok|FAILED) \| )?\d[\d,]*%? (?:tests? |checks? )?(?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?|tests?|examples?|specs?|runs|problems?|errors?|warnings?|issues?|offenses?|vulnerabilities|files? (?:inspected|changed|reformatted|left|in))(?:$|[,.:;]| (?:in|across|generated|found|out of|and) | \(| \|| \d)/,
  /^(?:(?:added|removed|changed|audited|Installed) \d+ packages?|\d+ packages installed|up to date|found \d+ vuln|Successfully (?:installed|built)|Success: |All (?:tests|checks) |BUILD [A-Z]+|Build (?:succeeded|FAILED)|\[100%\] Built|✓ (?:built in|Compiled)|Compiled succ|Finished .*target\(s\)|TOTAL +\d|All files +\||Failed \d+\/\d+)/,
  /^(?:[A-Z][a-z]+ complete! .*\d|\d+ (?:scenarios?|steps?) \(\d|Summary \[.*\] \d+ tests? run|Resolved \d+ packages|✓ \d+ modules)|\b(?:All|Some) tests (?:passed!|failed\.)$/,
);
/** Maven counts each class before it counts the whole run. */
const PASSING_CLASS = /^Tests run: \d+, Failures: 0, Errors: 0, .*Time elapsed/;
const EPILOGUE = anyOf(
  /^(?:g?make(?:\[\d+\])?: (?:\*\*\* \[|Target .* not remade)|error:? (?:script "|Command failed with exit|could not compile|aborting due|test failed, to)|ELIFECYCLE)/,
  /^(?:Exit code:? [1-9]|exit status [1-9]|(?:Process )?[Ee]xited with code [1-9]|ERROR task failed|ninja: build stopped|collect2: |npm (?:ERR!|error) (?:Lifecycle|code ELIFE|command|path|location|workspace))/,
);
const ERROR = anyOf(
  /^(?:[\w.-]{1,30}(?:\[\d+\])?: )?(?:(?:[Ff]atal |[Ii]nternal |[Pp]arse |[Ss]yntax )?(?:[Ee]rror|[Ff]atal|Failure|Failed)(?: \w+)?[:!]|(?:ERROR|FATAL|CRITICAL|ERR_\w+)\b|\*\*\* )/,
  /(?:^|[\s[(])[\w.$\\:]{0,120}(?:Error|Exception)(?: \[\w+\])?:(?: |$)|^[\w.$]{1,120}(?:Error|Exception)$|Traceback \(most|^(?:Traceback \(|Caused by|Exception\b|Uncaught |Failure\/Error|\*\* \()/,
  /^npm (?:ERR!|error) |^E: |\[(?:ERROR|FATAL|error)\]|\d\S{0,2} +(?:ERROR|FATAL|CRITICAL)\b|level"?[=:]"?(?:error|fatal)|: (?:fatal )?error\b ?\w*:|^ERROR in /,
  /: (?:command )?not found$|No such file or directory|Permission denied|^Killed$|^Aborted|[Aa]ssertion .*failed|^! \[(?:remote )?rejected|^(?:Failed|Unable|Could not|Cannot) (?:to )?[a-z]+ | at \S+ line \d+\.$/,
  /(?:^|\s)FAIL(?:ED|URE)?(?:[\s:!]|$)|^! (?:LaTeX|Undefined|Missing|Emergency)/,
);
const WARNING = anyOf(
  /^(?:[\w.-]{1,30}:? )?(?:[Ww]arning\b|WARN(?:ING)?\b|warn\b)|\[WARN(?:ING)?\]|\d\S{0,2} +WARN(?:ING)?\b|^[⚠▲]|^w: /,
  /^\d+:\d+ +warning |Warning: |^CMake (?:Deprecation )?Warning|^console\.(?:log|warn|info|debug)$|^● Console|^=+ warnings summary/,
);
const LOG_ENTRY =
  /^(?:\[[\d:. TZ-]{8,30}\] ?|[\d/:.,TZ+ -]{8,35} )\[?(?:INFO|DEBUG|TRACE)\b|level"?[=:]"?(?:info|debug)/;
const CHATTER = anyOf(
  /^(?:npm (?:http|notice|timing|verbose|info|fund)|npm (?:error|ERR!)(?: \d+)?$|npm (?:error|ERR!) A complete log|go: downloading|Requirement already|(?:Get|Hit):\d)/,
  /^(?:Compiling|Checking|Download(?:ing|ed)|Collecting|Using cached|Fetching|Unpacking|Setting up|Selecting|Preparing|Resolving|Installing) /,
  /^(?:\[ *\d+(?:%|\/\d+)\] |(?:cc|gcc|g\+\+|c\+\+|clang(?:\+\+)?) .*-[co] |g?make(?:\[\d+\])?: (?:Entering|Leaving)|> Task \S+(?: UP-TO-DATE| NO-SOURCE)?$)/,
  LOG_ENTRY,
  /^\[?INFO\b|^-- (?:The \w+ compiler|Detecting|Check for|Looking for|Performing Test|Configuring|Generating|Build files)|^##\[(?:end)?group\]|^Using \S+(?: [\d.]+)?$|^(?:---|\.\.\.)$/,
  /^\[ERROR\](?: (?:-> \[Help|\[Help|To see the full|Re-run Maven|For more information|Please refer to).*)?$|^(?:duration_ms|failureType|type): /,
);
const COMPARISON = anyOf(
  /^(?:[-+#] +)?(?:[Ee]xpected|[Rr]eceived|[Aa]ctual|[Gg]ot|[Ww]ant(?:ed)?|left|right|but was|Diff|Which is|Value of)\b[\w ]{0,30}(?::|$)/,
  /^E(?: {2}|$)|^Expected /,
);
const FRAME = anyOf(
  /^(?:at |from |❯ |# |#\d+ |File "|async )\S.*(?::\d+|line \d+|\((?:native|<anonymous>|Native Method|Unknown Source|index \d+)\)|\+0x[\da-f]+\))/,
  /^\S+\.go:\d+(?: \+0x[\da-f]+)?$|^\S+(?: \[as \w+\])? \(\S+:\d+:\d+\)$|^\d+: +(?:0x[\da-f]+ - )?[<\w]\S*(?:::| as )|^(?:node:|\/)\S+:\d+(?::\d+)?$|^\.\.\. \d+ more$/,
  /^by 0x[\dA-F]+: /,
);
const LIBRARY = anyOf(
  /node_modules|[( ]node:|^node:|\((?:native|<anonymous>|index \d)|native:|site-packages|dist-packages|\/lib\/python\d|<frozen |\/gems\/|\/vendor\/|^\.\.\. /,
  /\/rustc\/|\.cargo\/registry|\/go\/pkg\/mod\/|\/src\/(?:runtime|testing|reflect)\/|\/usr\/(?:include|lib|local\/go)|\/lib\/x86|libsanitizer|sysdeps\//,
  /^at (?:java|javax|jdk|sun|kotlin|scala|junit|System|Microsoft|org\.(?:junit|apache|gradle|springframework|testng))\.|^\d+: +<?(?:std|core|alloc|test|__rustc)::/,
);
const SOURCE = /^(?:>? *\d* +\d* *[|│]|\d+ ?[|│]|[|│]|[\^~]+$)/;
const PLACED = placed(/(?:[:,]\d+)?(?::in |:| -) ?/);
const PLACED_WITH_COLUMN = placed(/(?:[:,]\d+|(?<=\)))/);

function placedKind(body: string, indent: number): LineKind | undefined {
  const place = PLACED.exec(body);
  if (!place) return undefined;
  const message = body.slice(place[0].length).trimStart();
  if (/^(?:warning|\w*Warning)\b/.test(message)) return 'warning';
  if (/^(?:(?:fatal )?error|Failure)\b/.test(message)) return 'verdict';
  if (/^(?:note:|in \S+$|required from|recursively required|`)/.test(message)) {
    return LIBRARY.test(body) ? 'library frame' : 'frame';
  }
  if (PLACED_WITH_COLUMN.test(body)) return 'verdict';
  return indent > 0 ? 'remark' : 'error';
}

/** A message in a drawn box begins like a quoted line of source. */
function boxedKind(body: string): LineKind | undefined {
  if (body.startsWith('│ Error: ')) return 'verdict';
  return body.startsWith('│ Warning: ') ? 'warning' : undefined;
}

/** The order matters: a passing test may be named after an error, and totals count failures. */
export function kindOf(body: string, indent: number): LineKind {
  if (!body) return 'blank';
  if (TOTALS.test(body)) return PASSING_CLASS.test(body) ? 'pass' : 'totals';
  if (PASS.test(body)) return 'pass';
  if (SOURCE.test(body)) return boxedKind(body) ?? 'source';
  if (EPILOGUE.test(body)) return 'epilogue';
  if (FRAME.test(body) && !/^# +Failed|━$/.test(body)) return LIBRARY.test(body) ? 'library frame' : 'frame';
  const kind = placedKind(body, indent);
  if (kind) return kind;
  if (FAILED_CHECK.test(body) || (indent > 0 && /^● (?!Console)/.test(body))) return 'verdict';
  if (COMPARISON.test(body)) return 'comparison';
  if (CHATTER.test(body) && !/(?:Error|Exception): |: error/.test(body)) return 'chatter';
  if (WARNING.test(body)) return 'warning';
  if (ERROR.test(body)) return 'error';
  if (/^\d+\) \S/.test(body)) return 'error';
  return PROGRESS.test(body) ? 'progress' : 'plain';
}

/** A numbered item or a bare `file:line:` may head a failure, but is no sign of one by itself. */
export function isErrorMessage({ kind, body }: { kind: LineKind; body: string }): boolean {
  return kind === 'error' && (!/^\d+\) |^\S+:\d+:/.test(body) || /error/i.test(body));
}

/** A program's own log, as opposed to a build tool's chatter. */
export function isLogEntry(body: string): boolean {
  return LOG_ENTRY.test(body) || body.startsWith('INFO');
}

/** Cells between bars, or a name with columns of figures, as in a coverage report or a benchmark. */
export function isTableRow(body: string): boolean {
  return /^[|│┃][^|│┃]+(?:[|│┃][^|│┃]+)+[|│┃]$|[|│] *[\d.,]+ ?%? *[|│] *[\d.,]+ ?%? *(?:[|│]|$)|\S(?: {2}|\t)\s*\d[\d.,]*(?: ?[%a-zµ/]{1,9})?(?: {2}|\t)\s*\d[\d.,]*(?:[ %]|$)/.test(
    body,
  );
}

export function isProgress(body: string): boolean {
  return PROGRESS.test(body);
}

/** Words of trouble in a line of no known shape. */
export function mentionsTrouble(body: string): boolean {
  return /\b(?:errors?|fail\w*|fatal|exception|panic\w*|cannot|can't|could not|unable|denied|refused|invalid|missing|not found|timed out|timeout|unexpected|expected|mismatch\w*|want|got|should|must|abort\w*|undefined|unknown|not met|does not)\b/i.test(
    body.replace(/\b(?:0|no|without) (?:errors?|fail\w*)|\b(?:errors?|fail\w*)[=:] ?(?:0|null|nil|false)\b/gi, ''),
  );
}

/** The few of those words that are worth showing even when nothing else says that the run failed. */
export function claimsFailure(body: string): boolean {
  return /(?<!\b(?:0|no|none|not) )\b(?:failed|refused|denied|timed out|crashed|aborted)\b(?![=:] ?(?:0|false)\b|[./_-]\w)/i.test(
    body,
  );
}

export function countsFailures(totals: string): boolean {
  return /(?:^|[^\d.])[1-9]\d* (?:tests? )?(?:fail|error)|\b(?:fail(?:ed|ures)?|errors)[:=]? +[1-9]\d*(?![\d ]*(?:passed|ignored|skipped))|\bFAIL|^Failed \d/i.test(
    totals.replace(/\b0 (?:tests? )?fail\w*|\bfail\w*:? +0|expected fail\w*/gi, ''),
  );
}

export function countsPassedTests(totals: string): boolean {
  return /\b[1-9]\d* (?:tests? |specs? )?pass|\bpass(?:ed)?:? +[1-9]|^ok\s(?!.*\[no test)|^(?:OK|PASS)$|^OK \([1-9]|Result: PASS|\b[1-9]\d* test cases\) passed|\b[1-9]\d* (?:tests?|examples?|specs?|runs),.*\b0 failures|\b(?:Ran|Executed|Tests run:|DONE) [1-9]|\btests passed, 0 tests failed|\bAll tests passed/i.test(
    totals,
  );
}
