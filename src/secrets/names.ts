// The words that announce a secret, and the values that are assigned to a name with such a word.
import type { Secret } from './detector';
import {
  isCode,
  isPlaceholder,
  isPublic,
  isScrambled,
  isTerm,
  looksChosen,
  looksGenerated,
  looksLikeHash,
  looksLikePassword,
  looksRandom,
  phraseAt,
} from './values';

/** A secret word in a text. */
export interface SecretWord {
  start: number;
  end: number;
  /** In lower case, without a plural's ending. */
  word: string;
  /** People choose a password. A `key` or a `cookie` is often no secret, so its value must look random. */
  kind: 'password' | 'secret' | 'key' | 'cookie';
  /** The part of its name that comes before it, such as `DB_` or `--`. */
  prefix: string;
  /** The rest of its name, such as `_STAGING`. */
  suffix: string;
  /** The text just before it. */
  before: string;
}

/** Stems, since these languages add endings and join words. */
const PASSWORD_ABROAD = [
  ...['passwort', 'kennwort', 'mot de passe', 'contraseña', 'contrasena', 'senha', 'palavra-passe', 'wachtwoord'],
  ...[
    'parola',
    'hasło',
    'hasła',
    'haslo',
    'heslo',
    'jelsz',
    'lozink',
    'lösenord',
    'passord',
    'adgangskode',
    'salasana',
  ],
  ...[
    'şifre',
    'sifre',
    'sandi',
    'mật khẩu',
    'парол',
    'κωδικ',
    '密码',
    '密碼',
    '口令',
    'パスワード',
    '비밀번호',
    '비번',
    '암호',
  ],
  ...['كلمة المرور', 'كلمة السر', 'رمز عبور', 'סיסמ', 'पासवर्ड', 'পাসওয়ার্ড', 'รหัสผ่าน'],
];
const SECRET_ABROAD = [
  ...['geheim', 'zugangsdaten', 'jeton', 'segredo', 'segreto', 'secreto', 'sekret', 'токен', 'секрет', '密钥', '秘钥'],
  ...['金鑰', '密鑰', '令牌', 'トークン', 'シークレット', '토큰', '시크릿', 'टोकन'],
];
const KEY_ABROAD = [
  ...['schlüssel', 'schluessel', 'clé', 'chave', 'chiave', 'sleutel', 'klucz', 'klíč', 'nyckel', 'nøgle', 'nøkkel'],
  ...['anahtar', 'kunci', 'khóa', 'ключ', 'κλειδ', 'キー', '키', 'مفتاح', 'מפתח', 'कुंजी', 'คีย์'],
];

const KINDS: [SecretWord['kind'], string[]][] = [
  [
    'password',
    [...PASSWORD_ABROAD, 'password', 'passwd', 'passphrase', 'passcode', 'pass', 'pwd', 'pw', 'psk', 'mdp', 'clave'],
  ],
  ['secret', [...SECRET_ABROAD, 'secret', 'token', 'credential', 'cred', 'auth', '_pat', 'salt', 'pepper']],
  ['key', [...KEY_ABROAD, 'key']],
  ['cookie', ['cookie']],
];
const KIND_OF = new Map(KINDS.flatMap(([kind, words]) => words.map((word) => [word, kind] as const)));
const STEMS = new Set([...PASSWORD_ABROAD, ...SECRET_ABROAD, ...KEY_ABROAD, 'password', 'passwd', 'passphrase']);

export const SECRET_WORDS = [...KIND_OF.keys()];
const ANY_WORD = new RegExp(SECRET_WORDS.join('|'), 'gi');

const LONGEST_NAME = 60;
const SUFFIX = /[A-Za-zÀ-ɏЀ-ӿ\d_]{0,60}(?:[.-]\w{1,30}){0,8}/y;
/** What a short word is glued to in names such as `storepass` and `APIKEY`. */
const GLUED =
  /(?:store|key|db|pg|ssh|user|admin|root|smtp|mail|bind|require|master|api|app|access|secret|private|auth)$/i;
const SECRET_KEY =
  /(?:api|access|secret|private|auth|account|signing|encryption|master|licen[sc]e|app|application|client|service|role|subscription|admin|deploy|session|shared|hmac|jwt|ssh)[_. -]?$/i;
const ORDINARY_KEY =
  /(?:public|pub|publishable|primary|foreign|sort|cache|storage|partition|idempotency|unique|row|object|s3|host|gpg|pgp|recv|site|routing|dedup|lock)[_. -]?$/i;
const ORDINARY_TOKEN = /(?:page|next|continuation|cancel(?:lation)?|[be]os|pad|unk|mask|sync|progress)[_ -]?$/i;

const OTHER_THING =
  /^(?:(?:u?u?id|guid|identifier|name|file|path|dir|folder|url|uri|endpoint|addr|address|arn|ref|hash|sha|md|digest|checksum|fingerprint|thumbprint|etag|integrity|commit|revision|branch|tag|version|request|trace|run|job|pod|container|image|type|algorithm|alg|prefix|pattern|regex|format|label|placeholder|policy|field|alias|kid|public|contract|mint)s?)$/;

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

export function findSecretWords(text: string): SecretWord[] {
  const found: SecretWord[] = [];
  ANY_WORD.lastIndex = 0;
  for (let match; (match = ANY_WORD.exec(text));) {
    const word = secretWordAt(text, match.index, match[0]);
    if (word) found.push(word);
  }
  return found;
}

function secretWordAt(text: string, start: number, spelling: string): SecretWord | undefined {
  const word = spelling.toLowerCase();
  const end = start + spelling.length;
  const isStem = STEMS.has(word);
  if (!isStem && !isBoundary(text, end) && !(/s/i.test(text[end] ?? '') && isBoundary(text, end + 1))) return undefined;
  const before = text.slice(Math.max(0, start - 40), start);
  const mayBeGlued = isStem || word === 'secret' || word === 'token' || word === '_pat';
  if (!mayBeGlued && !isBoundary(text, start) && !GLUED.test(before)) return undefined;
  // The word is a part of one of our marks, or of an AWS resource's name.
  if (/\[REDACTED (?:\w+ )?$|:\d{12}:$/.test(before)) return undefined;
  if (word === 'key' ? ORDINARY_KEY.test(before) : word === 'token' && ORDINARY_TOKEN.test(before)) return undefined;
  const kind = word === 'key' && SECRET_KEY.test(before) ? 'secret' : KIND_OF.get(word);
  let nameStart = start;
  while (nameStart > start - LONGEST_NAME && /[\w.-]/.test(text[nameStart - 1] ?? '')) nameStart--;
  SUFFIX.lastIndex = end;
  // Chinese, Japanese and Korean put no space before a value.
  const suffix = /[\u3000-\uffff]/.test(word) ? '' : (SUFFIX.exec(text)?.[0] ?? '');
  // Any long stretch of Base64 spells a short word by chance.
  const run = `${/[A-Za-z\d+/]*$/.exec(before)?.[0]}${/^[A-Za-z\d+/]*/.exec(text.slice(start, end + 20))?.[0]}`;
  if (word.length < 5 && run.length >= 20 && isScrambled(run)) return undefined;
  return kind && { start, end, word, kind, prefix: text.slice(nameStart, start), suffix, before };
}

/** Whether one word ends and another begins here, also inside a name such as `apiKey` or `APIKey`. */
function isBoundary(text: string, at: number): boolean {
  return (
    !/^(?:[A-Za-z][a-z]|[A-Z]{2}(?![a-z]))/.test(text.slice(Math.max(0, at - 1), at + 2)) ||
    at === 0 ||
    /\\[nt]$/.test(text.slice(Math.max(0, at - 2), at))
  );
}

/** The words of a name or of a phrase, in lower case. */
export function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]?[a-zß-ɏ]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** Whether the last word says that the value after it is an id, a hash, a place or a description. */
export function namesOtherThing(words: string[]): boolean {
  return words.length > 0 && OTHER_THING.test(words.findLast((word) => !/^(?:\d+|is|was)$/.test(word)) ?? '');
}

/** The secret in `NAME=value`, `"name": "value"`, `<name>value` or `--name value`, where the name holds `word`. */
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
