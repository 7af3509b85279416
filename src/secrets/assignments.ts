import type { Detector, Secret } from './detector';
import { isCode, isPlaceholder, looksChosen, looksGenerated } from './values';

// `NAME=value`, `"name": "value"`, `name: value` and `--name value`, where the name ends in a word for a secret.

const NAME_END =
  /(pass(?:word|wd|phrase|code)?|pwd|secret|token|key|auth|credentials?|_pat|_pw)(?:[_-]?(?:base|value|prod|dev|live|test|old|new|b64|\d{1,2}))?(?:\\{0,3}["'`]\]?|\*\*)?(?:(?:: ?(?:str|string|String|&str))?([ \t]{0,20}(?::=|=>|=(?![=~])|:(?!:)(?:\*\*)?)[ \t]{0,20})|(>)|["']?\s{1,20}value[:=] ?| )/gi;
const SECRET_KEY =
  /(?:api|access|secret|private|auth|account|signing|encryption|master|license|licence|app|client|service|role|subscription|admin|deploy|session|shared|hmac|jwt|ssh)[_.-]?$/i;
const ORDINARY_KEY = /(?:PUBLIC|PUBLISHABLE|PRIMARY|FOREIGN|SORT|CACHE|STORAGE|PARTITION|IDEMPOTENCY)_$/;
const ORDINARY_TOKEN = /(?:page|next|continuation|cancel(?:lation)?|[be]os|pad|unk|mask|sync|progress)[_-]?$/i;
const VARIABLE = /^\w*(?:[Tt]oken|[Kk]ey)\d?$|^[A-Z]+\d?(?:_[A-Z]+\d?)+$/;
/** A value is judged by its start, so that a line of refused ones is still read in linear time. */
const JUDGED = 200;

interface Assignment {
  isPassword: boolean;
  /** An upper-case name or a flag, after which even a plain word is a value rather than a variable. */
  isSetting: boolean;
  separator: string;
}

function assignmentAt(text: string, match: RegExpExecArray): Assignment | undefined {
  const [whole, word = '', separator = '', tag] = match;
  let start = match.index;
  while (start > match.index - 60 && /[\w.-]/.test(text[start - 1] ?? '')) start--;
  const prefix = text.slice(start, match.index);
  const isFlag = /^--?[a-z-]*$/.test(prefix) && !prefix.startsWith('--no-');
  const isUpperCase = word === word.toUpperCase() && !/[a-z]/.test(prefix);
  const isVariable = isUpperCase && prefix !== '';
  if (tag && text[start - 1] !== '<') return undefined;
  const isDockerVariable = isVariable && text.slice(Math.max(0, start - 4), start) === 'ENV ';
  if (!separator && !tag && !whole.includes('value') && !((isFlag || isDockerVariable) && whole === `${word} `))
    return undefined;

  const lower = word.toLowerCase();
  const startsWord = /(?:^|[_.-])$/.test(prefix) || /^[A-Z][a-z]/.test(word);
  if (lower === 'key' && !SECRET_KEY.test(prefix) && !(isVariable && startsWord && !ORDINARY_KEY.test(prefix))) {
    return undefined;
  }
  if (lower === 'token' && ORDINARY_TOKEN.test(prefix)) return undefined;
  const isShortForm = lower === 'pass' || lower === 'pwd';
  if (isShortForm && (!startsWord || (!prefix && word === 'PASS' && separator !== '='))) return undefined;
  const isPassword =
    /^(?:pass.|_pw)/.test(lower) ||
    (isShortForm &&
      (isVariable || separator === '=' || /^(?:db|smtp|mail|admin|user|redis|mysql|pg|ftp)[_.-]?$/i.test(prefix)));
  const isSure = lower !== 'key' || SECRET_KEY.test(prefix);
  const isSetting = isSure && (isUpperCase || (isFlag && separator === '=') || tag !== undefined);
  return { isPassword, isSetting, separator };
}

/** The value that starts at `from`, without its quotes, read no further than `limit` characters. */
function valueAt(text: string, from: number, limit: number): { start: number; end: number; isQuoted: boolean } {
  const quote = /^(?:[bru]?)(\\{0,3}["'`])/.exec(text.slice(from, from + 5));
  const start = from + (quote?.[0].length ?? 0);
  const rest = text.slice(start, start + limit);
  if (!quote?.[1]) {
    const stop = rest.search(/[\s"'`]|\\[nr"]|<\/|&[\w-]{1,40}=|&&|;[\w ]{1,40}=|[,;.)}\]]{1,4}(?:[\s"'`]|\\n|$)/);
    return { start, end: start + (stop < 0 ? rest.length : stop), isQuoted: false };
  }
  let length = 0;
  while (length < rest.length && rest[length] !== '\n' && !rest.startsWith(quote[1], length)) {
    length += rest[length] === '\\' ? 2 : 1;
  }
  return { start, end: start + Math.min(length, rest.length), isQuoted: true };
}

function isQuotedSecret(value: string, { isPassword, isSetting }: Assignment): boolean {
  if (/^[\s,;:)+]|\$\{|^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return false;
  const isLabel = /^(?:Password|string)$/.test(value) || (value.includes(' ') && /^[A-Z][a-z]+ |password/.test(value));
  if (isPassword) return value.length >= 3 && !isLabel;
  return looksGenerated(value) || (isSetting && /^\S{6,}$/.test(value) && !/^\d+$/.test(value));
}

function isBareSecret(value: string, after: string, { isPassword, isSetting, separator }: Assignment): boolean {
  const isTight = separator === '=';
  if (isSetting && isTight && !/^[,)]/.test(after) && !/^[\w.]+[([]|^process\.env/.test(value)) {
    return isPassword ? value.length >= 3 : value.length >= 6 && !/^\d{1,15}$/.test(value);
  }
  if (isCode(value) || VARIABLE.test(value)) return false;
  if (!isPassword) return looksGenerated(value);
  if (looksChosen(value)) return value.length >= 4;
  const endsLine = /^(?:\r?\n|\\n|$|<\/|;\w|&\w| #| -|["'])/.test(after);
  const isWord = /^[A-Za-z][a-z-]{3,}!?$/.test(value) && !/pass|pwd|hash/i.test(value);
  const isPhrase =
    /^(?:[A-Z][a-z]+[_-]?){2,8}!?$/.test(value) && !/(?:Hash|Field|Input|Schema|Config|Policy)$/.test(value);
  return (endsLine && (isWord || isPhrase) && separator !== ' = ') || looksGenerated(value);
}

function findAssignments(text: string): Secret[] {
  const found: Secret[] = [];
  NAME_END.lastIndex = 0;
  for (let match; (match = NAME_END.exec(text));) {
    const assignment = assignmentAt(text, match);
    if (!assignment) continue;
    const from = NAME_END.lastIndex;
    const { start, end, isQuoted } = valueAt(text, from, JUDGED);
    const value = text.slice(start, end);
    if (isPlaceholder(value) || (!isQuoted && value.startsWith('-'))) continue;
    if (isQuoted ? !isQuotedSecret(value, assignment) : !isBareSecret(value, text.slice(end, end + 2), assignment)) {
      continue;
    }
    NAME_END.lastIndex = value.length < JUDGED - 50 ? end : valueAt(text, from, Infinity).end;
    found.push({ start, end: NAME_END.lastIndex, kind: assignment.isPassword ? 'password' : 'secret' });
  }
  return found;
}

export const ASSIGNMENT_DETECTOR: Detector = {
  hints: ['pass', 'pwd', 'secret', 'token', 'key', 'auth', 'credential', '_pat', '_pw'],
  find: findAssignments,
};
