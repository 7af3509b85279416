import { type Detector, pattern } from './detector';
import { isCode, isLiteral, looksChosen, looksGenerated } from './values';

// Secrets that are known by their place: in an address, a header, a program's arguments or a sentence.

const unquoted = (value: string): string => value.replace(/^["'`]|["'`]$/g, '');
const isArgument = (value: string): boolean => isLiteral(unquoted(value));
const isGenerated = (value: string): boolean => isLiteral(value) && !isCode(value) && looksGenerated(value);

/** In a sentence, only quotes or an odd spelling tell a password from the next word. */
function isStated(value: string): boolean {
  const bare = unquoted(value);
  if (!isLiteral(bare) || isCode(bare) || bare.length < 4) return false;
  if (/^(?:(?:sha|md|aes|utf|base|argon|pbkdf|rsa|oauth|v)-?\d[\w.-]{0,8}|\d{1,3}[-+][\w-]*|2fa\b.*)$/i.test(bare))
    return false;
  return looksChosen(bare) || /^["']/.test(value);
}

const STATE =
  /(?:ed|ing|ble|ive|al|ly|ent|ect|id|ory|ary|less)$|^(?:wrong|weak|strong|short|long|blank|fine|good|okay|same|different|secure|safe|there|here|gone|known|unknown|shown|right|ready|private|public|secret|plain|plaintext|below|above|broken|stale|done|lost|kept|reset|sent|too|not|that|this|what|enough|again|today)$/i;

const ADDRESSES: Detector[] = [
  // The password may hold `@` itself, so it runs to the last one before the host.
  pattern(
    'password',
    ['://'],
    /:\/\/[^\s:/?#"'<>]{0,100}:(?!\d{1,5}[/?#])([^\s"'<>/]{1,2000}|[^\s"'<>@:]{1,100})(?=@[\w[${/-])/g,
    isLiteral,
  ),
  pattern('token', ['://'], /:\/\/([\w.%-]{16,2000})(?=(?::(?:x-oauth-basic)?)?@)/g, isGenerated),
  pattern('password', ['@tcp(', '@unix('], /\w:([^\s:"'@]{1,100})(?=@(?:tcp|unix)\()/g, isLiteral),
  pattern('password', ['jdbc:oracle'], /jdbc:oracle:\w{1,8}:\w{1,60}\/([^\s@]{1,100})(?=@)/g, isLiteral),
  pattern(
    'secret',
    ['sig=', 'signature=', 'key=', 'code=', 'jwt=', 'sessionid=', 'hmac=', 'credential='],
    /[?&;](?:sig|(?:x-amz-|x-goog-|oauth_)?signature|x-(?:amz|goog)-credential|key|code|jwt|j?sessionid|hmac)=([\w%+/=.~-]{12,})/gi,
    looksGenerated,
  ),
  pattern(
    'webhook',
    ['hooks.', 'webhook'],
    /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks|\.office\.com\/webhook(?:b2)?|hooks\.zapier\.com\/hooks\/catch)\/([\w/@-]{12,})/g,
  ),
];

const HEADERS: Detector[] = [
  pattern(
    'token',
    ['authorization'],
    /authorization\\?["']?\]?[ \t]{0,4}[:=,][ \t]{0,4}\\?["'`]?(?:bearer|basic|token|bot|apikey|key|negotiate|ntlm) {1,4}([\w.~+/=:|-]{6,})/gi,
    (value) => isLiteral(value) && !/^(?:[a-z]{1,14}|[A-Z_]+|[a-z]+[A-Z][a-z]+)[.:]?$/.test(value),
  ),
  pattern(
    'token',
    ['authorization'],
    /authorization\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?([\w.~+/=-]{16,})/gi,
    isGenerated,
  ),
  pattern('token', ['bearer '], /\bbearer {1,4}([\w.~+/=|-]{12,})/gi, isGenerated),
  pattern(
    'cookie',
    ['cookie'],
    /(?:\bcookie\\?["']?: {0,4}|--cookie[ =])\\?["']?([\w.-]{1,80}=[^\s;"'\\]+(?:; ?[\w.-]{1,80}=[^\s;"'\\]*){0,100})/gi,
    (value) => value.split(';').some((pair) => pair.length >= 8 && isLiteral(pair.slice(pair.indexOf('=') + 1))),
  ),
];

const ARGUMENTS: Detector[] = [
  pattern(
    'password',
    ['mysql', 'mariadb'],
    /\b(?:mysql|mariadb)[a-z-]{0,8} (?:[^\n|;&]{0,200}? )?-p('[^'\n]{1,200}'|"[^"\n]{1,200}"|[^\s"'`]+)/g,
    isArgument,
  ),
  pattern(
    'password',
    ['curl'],
    /\bcurl\b(?:[^\n|;]|\\\r?\n){0,400}?\s(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,100}:([^\s"'`]+)/g,
    isLiteral,
  ),
  pattern(
    'password',
    ['sshpass', ' login ', 'mongo', 'redis-cli', 'sqlcmd'],
    /\b(?:(?:sshpass|(?:docker|podman|az|oc|registry) login|mongo[a-z]{0,7}) (?:[^\n|;&]{0,200}? )?-p ?|redis-cli (?:[^\n|;&]{0,200}? )?-a |sqlcmd (?:[^\n|;&]{0,200}? )?-P ?)(?!\d{1,5}:\d)('[^'\n]{1,200}'|"[^"\n]{1,200}"|[^\s"'`]+)/g,
    isArgument,
  ),
  pattern(
    'password',
    ['-password '],
    /--(?:[a-z]{1,12}-)?password +(?!(?:and|or|is|to|flag|option|argument|string)\b)([^\s"'`<-][^\s"'`]*)/g,
    (value) => isLiteral(value) && !/^[A-Z]+$/.test(value),
  ),
  pattern(
    'password',
    ['sudo -s', '-stdin'],
    /\becho (?:-n )?('[^'\n]{1,200}'|"[^"\n]{1,200}"|[^\s"'|]{1,200})(?= ?\| ?(?:sudo -S|[^\n|;&]{1,200} --password-stdin))/g,
    isArgument,
  ),
  pattern(
    'secret',
    [' set ', 'setx ', 'setenv '],
    /\b(?:set|setx|setenv) (?:-[a-z]{1,4} )?[\w.:/-]{0,80}(?:token|secret|password|(?:api|access|secret)_?key) ["']?([^\s"'`]{6,})/gi,
    isStated,
  ),
  pattern(
    'secret',
    ['secret set '],
    /\bsecret set [^\n|;&]{1,200}? (?:-b|--body|--value)[ =]('[^'\n]{1,2000}'|"[^"\n]{1,2000}"|[^\s"'`]+)/g,
    isArgument,
  ),
  pattern('password', ['identified by', "password '"], /(?:IDENTIFIED BY|PASSWORD) '([^'\n]{1,200})(?=')/gi, isLiteral),
];

const SOURCE_CODE: Detector[] = [
  pattern(
    'secret',
    ['define(', 'setproperty(', 'setenv('],
    /(?:define|setProperty|setenv)\( ?["'][\w.-]{0,60}(?:password|secret|token|_key|_salt)["'], {0,20}["']([^"'\n]{4,200})(?=["'])/gi,
    (value) => isLiteral(value) && looksChosen(value),
  ),
  pattern(
    'password',
    ['auth=(', 'basicauth('],
    /(?:auth=|BasicAuth)\(["'][^"'\n]{0,100}["'], ?["']([^"'\n]{3,200})(?=["'])/gi,
    isLiteral,
  ),
  pattern('private key', ['-key-data'], /client-key-data"?: "?([\w+/=]{16,})/g),
  pattern(
    'secret',
    ['mnemonic', 'seed phrase'],
    /(?:mnemonic|seed phrase)["']? ?[:=] ?["']?([a-z]{3,8}(?: [a-z]{3,8}){11,23})/gi,
  ),
];

const PASSWORD_ABROAD = [
  'contraseña',
  'senha',
  'passwort',
  'kennwort',
  'mot de passe',
  'wachtwoord',
  'hasło',
  'пароль',
  '密码',
  '密碼',
  'パスワード',
  '비밀번호',
];

const SENTENCES: Detector[] = [
  pattern(
    'password',
    PASSWORD_ABROAD,
    new RegExp(
      String.raw`(?:${PASSWORD_ABROAD.join('|')})(?: (?:es|é|ist|lautet|est|is|to|—)(?=[ :])|[是为為は는])? ?[:：=]? ?["'\x60]?([!#-&(-_a-~]{0,199}[!#-&*+\-/-9=@-Z^_a-z~])`,
      'gi',
    ),
    (value) => value.length >= 6 && isStated(value) && !/^[(),.;]/.test(value),
  ),
  pattern(
    'secret',
    ['password', 'secret', 'token', 'key'],
    /\| {0,20}[\w `*]{0,40}(?:password|secret|token|api[ _]key)[`*]{0,2} {0,40}\| {0,20}`?([^\s|`]{6,200})(?=`? {0,80}\|)/gi,
    (value) => isStated(value) && looksGenerated(value, 6),
  ),
  pattern('password', ['pin ', 'pin:'], /\b(?:PIN(?: is|:)?|pin is) (\d{4,8})\b/g),
  pattern(
    'password',
    ['pass', 'pwd', 'pw ', 'pw:'],
    /\b(?:pass(?:word|phrase|code|wd)|pwd?)(?: (?:for|of|on|to)(?: [\w.@-]{1,40}){1,4}?(?= (?:is|was|to)\b|:):?)?(?: (?:is|was|should be|will be|to|as)(?: (?:now|still|just|set to))?:?|'s| -|(?<=pw):)? ("[^"\n]{1,100}"|'[^'\n]{1,100}'|`[^`\s]{1,100}`|[^\s"'`\\]{0,199}[^\s"'`\\.,;:)?])(?<! (?:is|was|to|as|for))/gi,
    isStated,
  ),
  pattern(
    'password',
    ['password', 'passphrase'],
    /\b(?:my|our|the|admin|root|db|wifi) pass(?:word|phrase) is:? `?([A-Za-z-]{4,60})(?=[`.,!]| (?:and|but|so) |\s{0,2}$)/gim,
    (value) => isLiteral(value) && !STATE.test(value),
  ),
  pattern(
    'password',
    ['login', 'log in', 'sign in', 'signin', 'cred'],
    /\b(?:(?:log|sign) ?in|credentials|creds)(?: (?:with|as|using|are|is)|:):? `?[\w.@+-]{1,60}`?(?: ?\/ ?|:| and )(`[^`\s]{1,100}`|[^\s"'`/]{0,99}[^\s"'`.,;:)?/])(?![\w/])/gi,
    (value) => isStated(value) && !/^\d+$|\.[a-z]{1,4}\b/.test(value),
  ),
  pattern(
    'secret',
    ['key', 'token', 'secret'],
    /\b(?:(?:api|access|secret|license|my|the|this) key|token|secret)(?: for [\w.-]{1,40})?(?:(?: is:?|:)? |:\n{1,2})["'`]?([\w+/=-]{16,})/gi,
    (value) => isGenerated(value) && /[A-Za-z\d]{12}/.test(value) && !/^[A-Za-z_]+\d{0,3}[A-Za-z_]*$/.test(value),
  ),
];

export const CREDENTIAL_DETECTORS: Detector[] = [...ADDRESSES, ...HEADERS, ...ARGUMENTS, ...SOURCE_CODE, ...SENTENCES];
