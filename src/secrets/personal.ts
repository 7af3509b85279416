import { type Detector, pattern, type Secret } from './detector';

const DOMAIN = /(?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w(-])/y;
const LOCAL_PART = /[\wÀ-ž][\wÀ-ž.%+'-]*$/;
const ESCAPED_SPACE = /\\[nrt]/g;
const URL_SEPARATOR = /%(?:25)?(?:2[026CF]|3[ACDF])/gi;
const VERSION_OR_FILE =
  /^v?\d+\.[\dx]|\.(?:png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|ya?ml|md|py|go|css|html|txt|log|patch|tgz|lock|service|socket|timer)$/i;
/** Service accounts, hosts that people log in to, and the names of SSH's ciphers. */
const MACHINE =
  /\.(?:gserviceaccount\.com|amazonaws\.com|azure\.com|internal|local|localdomain|lan)$|^(?:openssh\.com|libssh\.org)$/i;
const NO_PERSON = /^(?:git|no-?reply|ubuntu|ec2-user)$/i;
const BEFORE_A_LOGIN = /(?::\/\/[^\s/?#]*|\b(?:ssh|ssh-copy-id|sftp|mosh)(?: -\w+(?: [^\s-]\S*)?)* )$/;
/** The path of a git remote or of `scp`. After a colon there may also be the address's password. */
const REMOTE_PATH = /^:(?:[~/]|[\w.-]+\/[\w.-]|[\w.-]+\.git\b)/;

/** Starts from each `@`, which is far rarer than a word. In a URL, `sign` is its escape. */
function findAddresses(text: string, sign: string): Secret[] {
  const found: Secret[] = [];
  for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
    DOMAIN.lastIndex = at + sign.length;
    const domain = /[\wÀ-ž+-]/.test(text[at - 1] ?? '') ? DOMAIN.exec(text)?.[0] : undefined;
    if (!domain || VERSION_OR_FILE.test(domain) || MACHINE.test(domain)) continue;
    const before = text.slice(Math.max(0, at - 64), at).replace(sign === '@' ? ESCAPED_SPACE : URL_SEPARATOR, ' ');
    const name = LOCAL_PART.exec(before)?.[0];
    if (!name || NO_PERSON.test(name)) continue;
    const end = at + sign.length + domain.length;
    const isCopy = text[end] === ':' && /\b(?:scp|rsync) /.test(before);
    const isLogin = isCopy || BEFORE_A_LOGIN.test(before.slice(0, -name.length));
    if (!isLogin && !REMOTE_PATH.test(text.slice(end, end + 100)))
      found.push({ start: at - name.length, end, kind: 'email' });
  }
  return found;
}

function isCardNumber(value: string): boolean {
  const digits = value.replace(/\D/g, '');
  if (!/^(?:(?:4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13})$/.test(digits)) return false;
  const doubled = (digit: number): number => (digit > 4 ? digit * 2 - 9 : digit * 2);
  return (
    [...digits].reverse().reduce((sum, digit, index) => sum + (index % 2 ? doubled(+digit) : +digit), 0) % 10 === 0
  );
}

function isBankAccount(value: string): boolean {
  const packed = value.replaceAll(' ', '');
  const digits = [...packed.slice(4), ...packed.slice(0, 4)].map((char) => parseInt(char, 36)).join('');
  return packed.length >= 15 && BigInt(digits) % 97n === 1n;
}

const DIGITS = [...'0123456789'];

/** Nearly every text has a digit, so a small pattern that every match holds spares compiling the large one. */
function behind(cue: RegExp, { hints, find }: Detector): Detector {
  return { hints, find: (text) => (cue.test(text) ? find(text) : []) };
}

export const PERSONAL_DETECTORS: Detector[] = [
  ...['@', '%40', '%2540'].map((sign) => ({ hints: [sign], find: (text: string) => findAddresses(text, sign) })),
  behind(
    /\d{4}[ -]?\d{4}/,
    pattern(
      'card number',
      DIGITS,
      /(?<![\w./-])[2-6]\d{3}(?:\d{11,12}|(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{5})(?![\w-]|\.\d)/g,
      isCardNumber,
    ),
  ),
  behind(
    /[A-Z]{2}\d\d/,
    pattern(
      'bank account',
      DIGITS,
      /\b(?:A[DET]|B[EGR]|C[HYZ]|D[EK]|E[ES]|F[IR]|G[BR]|H[RU]|I[ELST]|L[ITUV]|M[CT]|N[LO]|P[LT]|RO|S[AEIK]|TR|UA)\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?\b/g,
      isBankAccount,
    ),
  ),
  pattern('id number', ['-'], /(?<![\w./-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])/g),
  // A diff's added line of numbers has no country code, which is short and followed by a separator.
  pattern(
    'phone number',
    ['+'],
    /(?<![\w+)])(?:\+[1-9]\d{0,2}(?:[ -]\(?\d{1,5}\)?){2,5}|(?<=[ "':=])\+[1-9]\d{9,13})(?![\w:]|\.\d)/g,
    (value) => /^\d{10,15}$/.test(value.replace(/\D/g, '')) && !/\d{4}-\d\d-\d\d/.test(value),
  ),
  pattern('phone number', [') '], /(?<!\w)\([2-9]\d\d\) \d{3}-\d{4}\b/g),
  pattern(
    'phone number',
    ['phone', 'mobile', 'call me'],
    /\b(?:(?:tele)?phone(?: number)?|mobile|call me)["']?(?: is| at| on|:)? ["']?(\d{2,5}[ .-]?\d{3,4}[ .-]?\d{4})\b/gi,
  ),
];
