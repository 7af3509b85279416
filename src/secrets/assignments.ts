import type { Secret } from './detector';
import {
  isCode,
  isPlaceholder,
  isPublic,
  isTerm,
  looksChosen,
  looksGenerated,
  looksLikeHash,
  looksLikePassword,
  looksRandom,
  phraseAt,
} from './values';
import { namesOtherThing, type SecretWord, wordsOf } from './words';

// `NAME=value`, `"name": "value"`, `name: value`, `<name>value` and `--name value`, where the name holds a secret word.

const CLOSING = String.raw`(?:\\{0,3}["'\x60]\]?|\*\*)?`;
const OPERATOR = String.raw`(?:: ?(?:str|string|String|&str))?([ \t]{0,20}(?::=|=>|=(?![=~])|%3D|:-(?=[^\s}]{1,200}\})|:(?!:)(?:\*\*)?)[ \t]{0,20})`;
/** The value is in a field of its own, as in a manifest's list of variables. */
const VALUE_FIELD = String.raw`["']?(?:,| \{)?\s{0,20}\\?["']?(?:[Vv]alue|default)\\?["']? {0,20}[:=] ?`;
const TAG_END = String.raw`(?: [\w:]{1,40}="[^"]{0,200}"){0,4}>`;
const AFTER_NAME = new RegExp(`${CLOSING}(?:${OPERATOR}|(${TAG_END})|(${VALUE_FIELD})| )`, 'y');
/** Words after the secret word that only say which secret it is, or how it is spelled. */
const QUALIFIER =
  /^(?:\d+|[a-rt-z]|base|value|hex|plain|raw|prod|production|stag(?:e|ing)|dev|development|qa|uat|local|live|test|sandbox|old|new|admin|root|db|confirm|confirmation)$/;
const VARIABLE = /^\w*(?:[Tt]oken|[Kk]ey)\d?$|^[A-Z]+\d?(?:_[A-Z]+\d?)+$/;
/** A value is judged by its start, so that a line of refused ones is still read in linear time. */
const JUDGED = 200;

interface Assignment {
  /** Where the value starts. */
  from: number;
  separator: string;
  isPassword: boolean;
  /** The name says that this is the secret itself. Otherwise only the value can tell, as after `MAPS_KEY` or `TOKEN_EU`. */
  isSure: boolean;
  /** An upper-case name or a flag, after which even a plain word is a value rather than a variable. */
  isSetting: boolean;
}

/** The secret that is assigned to the name around a secret word. */
export function assignedSecret(text: string, word: SecretWord): Secret | undefined {
  const assignment = assignmentOf(text, word);
  if (!assignment) return undefined;
  const { from, isPassword, isSure, isSetting, separator } = assignment;
  const kind = isPassword ? 'password' : 'secret';
  // A connection string puts braces around a password that holds a semicolon.
  const isInList = isPassword && separator === '=' && /; ?$/.test(word.before);
  const braced = isInList ? /^\{([^}\s]{4,100})\}/.exec(text.slice(from, from + JUDGED))?.[1] : undefined;
  if (braced && /[^\w.]/.test(braced)) return { start: from + 1, end: from + 1 + braced.length, kind };
  const { start, end, isQuoted } = valueAt(text, from, JUDGED);
  const value = text.slice(start, end);
  if (isPlaceholder(value) || (!isQuoted && value.startsWith('-'))) return undefined;
  const mayHaveSpaces = isSure && !isQuoted && /[:=]/.test(separator) && (isPassword || word.word === 'secret');
  const phrase = mayHaveSpaces && phraseAt(text.slice(start, start + JUDGED), isSetting && separator.includes('='));
  if (phrase) return { start, end: start + phrase.length, kind };
  const isSecret = !isSure
    ? showsItself(value, word, assignment)
    : isQuoted
      ? isQuotedSecret(value, assignment)
      : isBareSecret(value, text.slice(end, end + 2), assignment);
  if (!isSecret) return undefined;
  return { start, end: value.length < JUDGED - 50 ? end : valueAt(text, from, Infinity).end, kind };
}

function assignmentOf(text: string, { start, end, word, kind, prefix, suffix }: SecretWord): Assignment | undefined {
  AFTER_NAME.lastIndex = end + suffix.length;
  const match = kind === 'cookie' ? null : AFTER_NAME.exec(text);
  if (!match) return undefined;
  const [whole, separator = '', tag, field] = match;
  const nameStart = start - prefix.length;
  const name = text.slice(nameStart, end + suffix.length);
  const before = text.slice(Math.max(0, nameStart - 20), nameStart);
  const isFlag = /^--?[A-Za-z]/.test(name) && !name.startsWith('--no-');
  const isUpperCase = /[A-Z]/.test(name) && !/[a-z]/.test(name);
  if (tag && !/<(?:\w+:)?$/.test(before)) return undefined;
  const isSpaced = !separator && !tag && !field;
  if (isSpaced && !(whole === ' ' && (isFlag || (isUpperCase && before.endsWith('ENV '))))) return undefined;

  const rest = wordsOf(suffix).filter((part) => !QUALIFIER.test(part));
  const isVaultsSecret = word === 'secret' && rest.join() === 'id' && /vault|role/i.test(prefix);
  if (!isVaultsSecret && (namesOtherThing(rest) || (word === 'auth' && rest.length > 0))) return undefined;
  if (name === 'PASS' && separator !== '=') return undefined;
  // `pass` is also a stage of work, and `pwd` a folder.
  const isAmbiguous =
    /^(?:pass|pwd|pw|clave)$/.test(word) &&
    !(
      isUpperCase ||
      separator === '=' ||
      /(?:db|smtp|mail|admin|user|redis|mysql|pg|ftp|store|key|_(?=pw))[_.-]?$/i.test(prefix)
    );
  const isPlain =
    rest.length === 0 || (rest.join() === 's' && (word === 'credential' || (word === 'cred' && isUpperCase)));
  const isSure = isPlain && kind !== 'key' && word !== 'salt';
  const isSetting = isUpperCase || tag !== undefined || (isFlag && (separator === '=' || kind === 'password'));
  return { from: AFTER_NAME.lastIndex, separator, isPassword: kind === 'password' && !isAmbiguous, isSure, isSetting };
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

function showsItself(value: string, { kind }: SecretWord, { isPassword, isSetting, separator }: Assignment): boolean {
  if (isCode(value) || isPublic(value)) return false;
  if (looksRandom(value)) return kind !== 'key' || isSetting || !looksLikeHash(value);
  if (isPassword && isSetting && separator === '=')
    return /^[\w!@#$%&*+-]{6,}$/.test(value) && /[a-z]/i.test(value) && looksChosen(value) && !isTerm(value);
  return (kind !== 'key' || isSetting) && looksLikePassword(value);
}

function isQuotedSecret(value: string, { isPassword, isSetting }: Assignment): boolean {
  if (/^[\s,;:)+]|\$\{|^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return false;
  const isSentence = value.includes(' ') && (/^[A-Z][a-z]+ \D*$/.test(value) || /password|characters/i.test(value));
  if (isPassword) return value.length >= 3 && !isSentence && !/^(?:Password|string)$/.test(value);
  if (value.includes(' ')) return phraseAt(value, false) === value;
  return looksGenerated(value) || (isSetting && value.length >= 6 && !/^\d+$/.test(value));
}

function isBareSecret(value: string, after: string, { isPassword, isSetting, separator }: Assignment): boolean {
  const isTight = separator === '=' || separator === ':-';
  if (isSetting && isTight && !/^[,)]/.test(after) && !/^[\w.]+[([]|^process\.env/.test(value)) {
    return isPassword ? value.length >= 3 : value.length >= 6 && !/^\d{1,15}$/.test(value);
  }
  if (isCode(value) || VARIABLE.test(value) || (!isPassword && isTerm(value))) return false;
  if (!isPassword) return looksGenerated(value);
  if (looksChosen(value)) return value.length >= 4;
  const endsLine = /^(?:\r?\n|\\n|$|<\/|;\w|&\w| #| -|["'])/.test(after);
  const isWord = /^[A-Za-z][a-z-]{3,}!?$/.test(value) && !/pass|pwd|hash/i.test(value);
  const isPhrase =
    /^(?:[A-Z][a-z]+[_-]?){2,8}!?$/.test(value) && !/(?:Hash|Field|Input|Schema|Config|Policy)$/.test(value);
  return (endsLine && (isWord || isPhrase) && separator !== ' = ') || looksGenerated(value);
}
