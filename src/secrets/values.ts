// Whether the text in a secret's place is a secret, or only stands for one.

const REFERENCE =
  /^(?:\\?\$(?:[{(]|[A-Z_][A-Z\d_]*(?![\w$!@#])|[A-Za-z_]+(?:$|[-:.[/])|\d$)|[#%]\{|\{(?:\{|[A-Za-z_.]*(?:[^\w]|$)|\d\})|<[\w -]+>?$|<[\w -]+>|%\w+%$|%[sv(]|\[[A-Za-z]+\b|op:\/\/|(?:env|ENV)[:.[])/;
const BLANKED =
  /^[*•x._#?-]+$|^your[_ -]|[_-]here$|^(?:redacted|placeholder)|^[\w-]{0,14}(?:\.\.\.|…|\*{3,}|[_-]x{3,})$/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|required|optional|empty|unset|set|missing|hidden|write|read|inherit|include|omit|same-origin|await|new|this|self|function|async|lambda|typeof|n\/a|todo)$/i;
const LOCATION = /^(?:(?:~|\.\.?)\/|\/[a-z.][a-z_.-]*(?:\/|$)|\/Users\/|[A-Za-z]:\\|(?:https?|s3|gs|file):\/\/)/;
/** A file with a usual extension, or the name of a cloud's resource. */
const RESOURCE =
  /^[\w@./-]+\.(?:[cm]?[jt]sx?|json|ya?ml|toml|ini|conf|env|xml|csv|txt|md|log|sql|py|rb|go|rs|java|php|sh|html|css|pem|key|crt|pub|p8|p12|pfx|jks|png|jpe?g|svg|pdf|zip|gz)(?::\d+)*$|^[\w@.-]+\/[\w@./-]+\.[a-z]{2,5}$|^arn:|^projects\/|^(?:id_|ssh-)(?:rsa|ecdsa|ed25519)/;
const TYPE =
  /^&?(?:str|string|text|any|unknown|never|void|object|number|bool|boolean|varchar|[uif]\d+|(?:u?int|float|bytes?|char)\d*)$/i;
const TYPE_NAME = /^[A-Z][A-Za-z\d]*(?:Array|String|Str|Bytes|Buffer|Type|Key|Token|Credentials?)$/;

export function isPlaceholder(value: string): boolean {
  return (
    !value ||
    REFERENCE.test(value) ||
    BLANKED.test(value) ||
    KEYWORD.test(value) ||
    LOCATION.test(value) ||
    RESOURCE.test(value)
  );
}

export function isLiteral(value: string): boolean {
  return !isPlaceholder(value);
}

/** A type, a call, a member or an index: what unquoted source code has where a configuration has the value. */
export function isCode(value: string): boolean {
  return (
    TYPE.test(value) ||
    TYPE_NAME.test(value) ||
    /^[!&*@(]{0,2}[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_#][\w$]{0,40})*(?:!?\(|\[|<|\{)/.test(value) ||
    /^[!&*@]{0,2}[A-Za-z_][A-Za-z_$]*\d?(?:(?:[?!]?\.|::|->)[A-Za-z_#][A-Za-z_$]*\d{0,3})+[!?]?$/.test(value) ||
    /^(?:[([{|>=/]|[&*@][A-Za-z_]+$)/.test(value.length < 20 ? value : value.replace(/^\//, ''))
  );
}

/** Unlike a word or a name: letters with a digit, or with a symbol that names do not hold. */
export function looksChosen(value: string): boolean {
  return /^\d{4,}$/.test(value) || (/[A-Za-z]/.test(value) && /\d|[!@#$%^&*+~]./.test(value));
}

/** Made by a machine: long, with digits among its letters or with a case that changes too often for words. */
export function looksGenerated(value: string, shortest = 8): boolean {
  if (value.length < shortest || /\s/.test(value)) return false;
  if (/\d/.test(value)) return /[A-Za-z]/.test(value) || value.length >= 16;
  if (/^[a-z]{20,}$/.test(value)) return true;
  return value.length >= 16 && (value.match(/[a-z][A-Z]|[A-Z]{2}/g)?.length ?? 0) * 4 >= value.length;
}

/** Names of algorithms, encodings and platforms, whose digits make no secret of them. */
const TECHNICAL =
  /(?:sha|aes|utf|base|rsa|[ehpr]s|secp|u?int|float|erc|rfc|iso|poly)-?(?:1|8|16|20|32|64|128|192|256|384|512|721|1305|2048|4096|8601)(?!\d)|(?:md|argon|pbkdf|o?auth|chacha|blake|tls|http|ipv|fido|pkcs|win(?:dows)?|ios|node|python|java)-?\d\d?(?!\d)(?:id)?|(?:ed|x)25519|x509|i18n|l10n|a11y|1password|\b(?:k8s|e2e|ec2|s3|2fa|x86|x64)\b|v\d\d?(?!\d)/gi;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

function isWord(piece: string): boolean {
  return piece.length >= 3 && /[aeiouy]/i.test(piece) && !/[^aeiouy]{5}|q(?!u)|[jvwxz][^aeiouyhnrpt]/i.test(piece);
}

/** Whether a run of letters and digits is cut into more pieces, or holds fewer words, than any name does. */
export function isScrambled(run: string): boolean {
  if (!/[A-Za-z]/.test(run)) return false;
  const pieces = run.match(PIECE) ?? [];
  const terms = run.match(TECHNICAL)?.filter((term) => term.length > 3) ?? [];
  const wordShare = [...pieces.filter(isWord), ...terms].join('').length / run.length;
  const pieceLength = run.length / pieces.length;
  if (pieces.length < 4) {
    const hasManyDigits = /\d{5}/.test(run) && !/20\d\d[01]\d/.test(run);
    const hasFewVowels = run.replace(/[^aeiou]/gi, '').length * 4 < run.length;
    return /^[\da-f]{12,}$/i.test(run) || (run.length >= 16 && (hasManyDigits || (wordShare === 0 && hasFewVowels)));
  }
  const isLongAndMixed = run.length >= 20 && (pieceLength < 3 || /\d[A-Za-z]+\d/.test(run));
  return isLongAndMixed ? wordShare < 0.7 : wordShare < 0.55 && pieceLength < 3.5;
}

/** Random beyond doubt, unlike a name with a digit, a date, or a path or a pod's name with a random part. */
export function looksRandom(value: string): boolean {
  if (
    value.length < 12 ||
    !/^[\w+/=.~%:!@#$^&*|-]+$/.test(value) ||
    /^\w{1,12}\.\w{1,20}$|\.\.\./.test(value) ||
    /^\d{4}-?\d\d-?\d\dT/.test(value)
  )
    return false;
  const runs = value.match(/[A-Za-z\d]+/g) ?? [];
  const words = runs.filter((run) => /^(?:[A-Z]?[a-z]{4,}|[A-Z]{4,})$/.test(run) && isWord(run));
  if (words.length > (value.length >= 40 && !value.includes('/') ? 2 : 1)) return false;
  if (words.some((word) => /^[a-z]+$/.test(word) && value.includes(`${word}/`))) return false;
  const shortest = words.length > 0 && value.length < 32 ? 16 : value.length < 20 ? 6 : 8;
  return isUuid(value) || (runs.some((run) => run.length >= shortest) && isScrambled(runs.join('')));
}

export function isUuid(value: string): boolean {
  return /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
}

/** Spelled as commits, digests and UUIDs are. Some issuers spell their keys so too. */
export function looksLikeHash(value: string): boolean {
  return isUuid(value) || /^(?:[a-z]+[-_:@])*(?:0x)?[\da-f]{7,}$/i.test(value);
}

/** An id, an address or a public key whose own spelling says so. */
export function isPublic(value: string): boolean {
  return /^(?:(?:toolu|call|msg|req|resp|run|thread|file|user|org|proj|acct|cus|sub|price|prod|pi|ch|evt|pk|chatcmpl)[_-]|@?sha\d+[-:]|AAAA[BCE]|0x[\da-f]{40}$)/i.test(
    value,
  );
}

/** Words and numbers joined as in `db-creds-v2`, `SHOP-1234` or `3600s`, or a technical term. */
export function isTerm(value: string): boolean {
  const plain = value.replace(TECHNICAL, '-');
  const isName = (piece: string): boolean => isWord(piece) || /^[A-Z]{2,5}$/.test(piece);
  if (
    plain !== value &&
    /^[\w./-]+$/.test(value) &&
    plain
      .replace(/[-_.]\d{1,4}\b/g, '')
      .match(PIECE)
      ?.every(isName) !== false
  )
    return true;
  return /^(?:[A-Z]+-\d+|[#~]?\d[\d.,:_+-]*[A-Za-z]{1,5}|\d{1,3}[-+][\w-]*|[\d.:TZ-]{11,}|[\w/-]+@\d+\.[\w.]*|[a-z/-]+@\d\d?)$/.test(
    value,
  );
}

/** A password even where nothing but a word nearby says so: letters, digits and signs, mixed as no name mixes them. */
export function looksLikePassword(value: string): boolean {
  if (
    value.length < 8 ||
    value.length > 64 ||
    !/[a-z]/.test(value) ||
    /[\s/()[\]{}=,;:]|\.[A-Za-z]|^[-@#$]|%3A/.test(value)
  )
    return false;
  if (!/\d/.test(value) || isTerm(value) || looksLikeHash(value)) return false;
  if (/[!@#$%^&*]/.test(value)) return true;
  if (!/^[A-Za-z\d]+$/.test(value)) return false;
  // Digits in place of letters, or a word and a year.
  return (
    isScrambled(value) ||
    (value.length <= 20 && /[a-z]\d[a-z]{2}.*\d|\d.*[a-z]\d[a-z]|^[A-Z][a-z]+\d{3,4}$/.test(value))
  );
}

/** Words that make a sentence about a password, rather than a password. */
const TALK =
  /^(?:the|an?|is|are|was|be|not?|must|should|can|will|of|to|for|in|on|at|by|or|and|with|from|if|it|this|that|when|see|use|same|your|none|string|str|text|optional|min(?:imum)?|max(?:imum)?|char(?:acter)?s|reset|field|input|user|value|hash|plain|invalid|wrong|too|pass\w*|secrets?|tokens?|keys?|\w{3,}(?:ed|ing|ly))$/i;
/** What follows `NAME=value` in a command or in a sentence. */
const AFTER_A_SETTING =
  /^(?:and|or|then|but|so|in|to|for|is|was|as|on|if|when|with|please|npm|npx|pnpm|yarn|bun|node|deno|python\d?|pytest|uv|poetry|go|cargo|make|just|docker|bundle|rails|rake|mvn|gradle|java|dotnet|php|psql|pg_\w+|mysql\w*|sh|bash|sudo|env|exec|terraform|kubectl|helm|restic|borg|sshpass)$/;

/**
 * The password with spaces that `text` starts with, if it has one. After a setting's `=`, any plain words up to the end
 * of the line count. Elsewhere they must not read as a sentence.
 */
export function phraseAt(text: string, isSetting: boolean): string | undefined {
  const groups = /^[A-Za-z\d]{4}(?: [A-Za-z\d]{4}){3,7}(?![\w'-])/.exec(text)?.[0];
  if (groups && !groups.split(' ').some((group) => TALK.test(group))) return groups;
  const phrase = /^[\w!@$%*-]{1,30}(?: \w[\w!@$%*'-]{0,29}){1,11}(?=\.?[ \t]*(?:$|[\r\n]|\\n| #))/.exec(text)?.[0];
  const words = phrase?.split(' ') ?? [];
  const [first = '', second = ''] = words;
  if (looksLikePassword(first) || looksRandom(first)) return undefined;
  if (isSetting) return AFTER_A_SETTING.test(second) ? undefined : phrase;
  return words.length >= 3 && words.length <= 8 && !words.some((word) => TALK.test(word)) ? phrase : undefined;
}

export function unquoted(value: string): string {
  return value.replace(/^["'`]|["'`]$/g, '');
}

/** In a sentence, only quotes or an odd spelling tell a password from the next word. */
export function isStated(value: string): boolean {
  const bare = unquoted(value);
  if (!isLiteral(bare) || isCode(bare) || bare.length < 4 || isTerm(bare)) return false;
  return looksChosen(bare) || /^["']/.test(value);
}
