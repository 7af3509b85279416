import { isScrambled } from './values';

// The words that announce a secret, in a name or in a sentence, and those that say that a value is something else.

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

const OTHER_THING =
  /^(?:(?:u?u?id|guid|identifier|name|file|path|dir|folder|url|uri|endpoint|addr|address|arn|ref|hash|sha|md|digest|checksum|fingerprint|thumbprint|etag|integrity|commit|revision|branch|tag|version|request|trace|run|job|pod|container|image|type|algorithm|alg|prefix|pattern|regex|format|label|placeholder|policy|field|alias|kid|public|contract|mint)s?)$/;

/** Whether the last word says that the value after it is an id, a hash, a place or a description. */
export function namesOtherThing(words: string[]): boolean {
  return words.length > 0 && OTHER_THING.test(words.findLast((word) => !/^(?:\d+|is|was)$/.test(word)) ?? '');
}
