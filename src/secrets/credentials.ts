// Secrets that are known by their place: in an address, a header, source code, a sentence or a command's arguments.
import { behind, pattern, type Detector } from './detector';
import {
  isCode,
  isLiteral,
  isStated,
  isUuid,
  looksChosen,
  looksGenerated,
  looksLikePassword,
  looksRandom,
  unquoted,
} from './values';

const isGenerated = (value: string): boolean => isLiteral(value) && !isCode(value) && looksGenerated(value);

const STATE =
  /(?:ed|ing|ble|ive|al|ly|ent|ect|id|ory|ary|less)$|^(?:wrong|weak|strong|short|long|blank|fine|good|okay|same|different|secure|safe|there|here|gone|known|unknown|shown|right|ready|private|public|secret|plain|plaintext|below|above|broken|stale|done|lost|kept|reset|sent|too|not|that|this|what|enough|again|today)$/i;

const ADDRESSES: Detector[] = [
  // The password may hold `@` itself, so it runs to the last one before the host.
  behind(
    /@/,
    pattern(
      'password',
      ['://'],
      /:\/\/[^\s:/?#"'<>]{0,100}:(?!\d{1,5}[/?#])([^\s"'<>/]{1,2000}|[^\s"'<>@:]{1,100})(?=@[\w[${/-])/g,
      isLiteral,
    ),
  ),
  behind(/@/, pattern('token', ['://'], /:\/\/([\w.%-]{16,2000})(?=(?::(?:x-oauth-basic)?)?@)/g, isGenerated)),
  pattern(
    'token',
    ['infura.io', 'alchemy.com'],
    /(?:infura\.io|alchemy\.com)\/(?:ws\/)?v\d\/([\w-]{20,})/g,
    isGenerated,
  ),
  // A line of `.pgpass`.
  pattern('password', [':5432:'], /:5432:[\w*-]{1,63}:[\w*.-]{1,63}:([^\s"'`]+)/g, isLiteral),
  pattern('password', ['@tcp(', '@unix('], /\w:([^\s:"'@]{1,100})(?=@(?:tcp|unix)\()/g, isLiteral),
  pattern('password', ['jdbc:oracle'], /jdbc:oracle:\w{1,8}:\w{1,60}\/([^\s@]{1,100})(?=@)/g, isLiteral),
  pattern(
    'secret',
    ['sig=', 'signature=', 'key=', 'code=', 'jwt=', 'sessionid=', 'hmac=', 'credential=', 'appid='],
    /[?&;](?:sig|(?:x-amz-|x-goog-|oauth_)?signature|x-(?:amz|goog)-credential|key|code|jwt|j?sessionid|hmac|appid)=([\w%+/=.~-]{12,})/gi,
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
  pattern('token', ['basic '], /\bBasic ([A-Za-z\d+/]{12,}=*)/g, looksRandom),
  pattern('token', ['bearer '], /\bbearer {1,4}([\w.~+/=|-]{12,})/gi, isGenerated),
  pattern(
    'cookie',
    ['cookie', 'curl'],
    /(?:\bcookie\\?["']?(?:: {0,4}| ?= ?)|--cookie[ =]|\bcurl\b(?:[^\n|]|\\\r?\n){0,400}?\s-b ?)\\?["']?([\w.-]{1,80}=[^\s;"'\\]+(?:; ?[\w.-]{1,80}=[^\s;"'\\]*){0,100})/gi,
    (value) => value.split(';').some((pair) => /=.{5}/.test(pair) && isLiteral(pair.slice(pair.indexOf('=') + 1))),
  ),
  // Frameworks' cookies for a session. An agent's own session has a UUID, which a successor needs.
  pattern(
    'cookie',
    ['session=', 'sessionid=', 'sid=', 'cf_clearance', 'remember_'],
    /(?:sess(?:ion|id|ionid)|(?<![\w-])sid|cf_clearance|remember_\w{1,50})=([\w%+/=.:~-]{16,})/gi,
    (value) => looksRandom(value) && !isUuid(value),
  ),
  // A line of a cookie jar.
  pattern('cookie', ['\ttrue\t', '\tfalse\t'], /\t(?:TRUE|FALSE)\t\d{1,12}\t[^\t\n]{1,100}\t(\S{8,})/g),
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
    ['auth=(', 'basicauth(', 'login(', 'credential('],
    /(?:auth=|BasicAuth|\.login|Credential)\(["'][^"'\n]{0,100}["'], ?["']([^"'\n]{3,200})(?=["'])/gi,
    isLiteral,
  ),
  // A connection's arguments end in a user and a password.
  pattern(
    'password',
    ['connect(', 'connection(', 'wifi.begin('],
    /(?:[Cc]onnect(?:ion)?|WiFi\.begin)\((?:[^()\n]{0,200}?, ?)?["'][^"'\n]{1,100}["'], ?["']([^"'\n]{8,64})(?=["'])/g,
    looksLikePassword,
  ),
  pattern('private key', ['-key-data'], /client-key-data"?: "?([\w+/=]{16,})/g),
  pattern(
    'secret',
    ['mnemonic', 'seed phrase', 'recovery phrase'],
    /(?:mnemonic|(?:seed|recovery) phrase)["']?(?: ?[:=]| is:?)\s{0,2}["']?([a-z]{3,8}(?: [a-z]{3,8}){11,23})/gi,
  ),
];

const SENTENCES: Detector[] = [
  // The other half of an AWS key, beside its id.
  pattern('secret', ['akia', 'asia'], /A[KS]IA[A-Z\d]{16}[\s"',:;/|]{1,10}([A-Za-z\d+/]{40})(?![\w+/])/g, looksRandom),
  behind(
    /\|/,
    pattern(
      'secret',
      ['password', 'secret', 'token', 'key'],
      /\| {0,20}[\w `*]{0,40}(?:password|secret|token|api[ _]key)[`*]{0,2} {0,40}\| {0,20}`?([^\s|`]{6,200})(?=`? {0,80}\|)/gi,
      (value) => isStated(value) && looksGenerated(value, 6),
    ),
  ),
  pattern('password', ['pin ', 'pin:'], /\b(?:PIN(?: is|:)?|pin is) (\d{4,8})\b/g),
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
    'password',
    [' p:', '@', 'admin:', 'admin/', 'admin /', 'root:', 'root/', 'root /'],
    /(?:(?:\b(?:admin|root)|@[a-z\d.-]{1,60}\.[a-z]{2,10})(?: ?\/ ?|:)|\bu: ?\S{1,60} p: ?)([^\s"'`/@]{7,63}[^\s"'`/@.,;:)])(?![\w/@])/g,
    looksLikePassword,
  ),
  pattern(
    'secret',
    ['backup code', 'recovery code'],
    /(?:backup|recovery) codes?(?: is| are)?:?\s{1,3}([a-z]{0,9}\d[a-z\d]*(?:[\s,-]{1,3}(?=[a-z\d]{4})[a-z]{0,9}\d[a-z\d]*){0,40})/gi,
    (value) => value.length >= 8,
  ),
];

export const CREDENTIAL_DETECTORS: Detector[] = [...ADDRESSES, ...HEADERS, ...SOURCE_CODE, ...SENTENCES];

const VALUE = String.raw`('[^'\n]{1,2000}'|"[^"\n]{1,2000}"|[^\s"'\x60]+)`;
/** Any other arguments of the same command. */
const OTHERS = String.raw`(?:[^\n|;&]{0,200}? )?`;

const isArgument = (value: string): boolean => isLiteral(unquoted(value)) && !/^-|^\d{1,5}:\d/.test(value);
const isNoSwitch = (value: string): boolean => isArgument(value) && !value.startsWith('/');

/** Secrets among a program's arguments, where no secret word names them. */
export const ARGUMENT_DETECTORS: Detector[] = [
  after(['mysql', 'mariadb', '7z', 'unrar'], `[a-z-]{0,8} ${OTHERS}-p`),
  after(['sshpass', 'mongo', 'unlock-keychain', 'create-keychain'], `[a-z]{0,7} ${OTHERS}-p ?`),
  after([' login '], String.raw`(?<=(?:docker|podman|az|oc|cf|registry) login )${OTHERS}-p ?`),
  after(['redis-cli'], ` ${OTHERS}-a `),
  after(['sqlcmd', 'zip', 'unzip', 'mosquitto_', 'ipmitool'], `[a-z]{0,3} ${OTHERS}-P ?`),
  after(['ldap'], `[a-z]{3,8} ${OTHERS}-w ?`),
  after(['openssl'], ` ${OTHERS}(?:-pass[a-z]{0,4} pass:|-k )`),
  after(['ssh-keygen'], ` ${OTHERS}-[NP] `),
  after(['net use '], String.raw`${OTHERS}/user:\S{1,100} `, isNoSwitch),
  after(['snmp-server community '], ''),
  after(['signtool'], ` ${OTHERS}/p `),
  after(['smbclient', 'rpcclient'], String.raw` ${OTHERS}-U ?[^\s%]{1,100}%`),
  after(['lftp'], String.raw` ${OTHERS}-u ?[^\s,]{1,100},`),
  after(['htpasswd'], String.raw` (?:-\w{1,4} )?-\w{0,3}(?:n\w?b|b\w?n)\w? \S{1,100} `),
  after(['htpasswd'], String.raw` (?:-[^n\s]{1,4} )?-[cBm]{0,3}b[cBm]{0,3} \S{1,200} \S{1,100} `),
  after(
    ['add_user ', 'change_password ', 'wpa_passphrase ', 'net user '],
    String.raw`(?<!def \w+ )[\w.@-]{1,100} `,
    isNoSwitch,
  ),
  after(['ConvertTo-SecureString'], ' (?:-String )?'),
  after(['secret set '], String.raw`[^\n|;&]{1,200}? (?:-b|--body|--value)[ =]`, isArgument, 'secret'),
  after(['vault login ', 'login='], '', looksRandom, 'token'),
  // Any program that takes a user and then `-p`. For many, that is a port.
  pattern('password', [' -u '], / -u \S{1,100} -p ?([^\s"'`]+)/g, looksLikePassword),
  pattern('password', ['sqlplus'], /\bsqlplus (?:-\w{1,8} )?\w{1,60}\/([^\s@"']+)/g, isLiteral),
  pattern(
    'password',
    ['curl', 'http -', 'https -'],
    /(?:\bcurl\b(?:[^\n|;]|\\\r?\n){0,400}?\s(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])|\bhttps? (?:-a|--auth) )["']?[^\s:"']{0,100}:([^\s"'`]+)/g,
    isLiteral,
  ),
  // After these flags even a plain word is the password, unless the text talks about the flag.
  pattern(
    'password',
    ['-password ', 'pass '],
    /(?:--(?:[a-z]{1,12}-)?password|--[a-z]{1,12}-pass| -[a-z]{0,4}(?:store|key)pass) +(?!(?:and|or|is|to|flag|option|argument|string)\b)([^\s"'`<-][^\s"'`]*)/g,
    (value) => isLiteral(value) && !/^[A-Z]+$/.test(value),
  ),
  pattern(
    'password',
    ['sudo -s', '-stdin'],
    /\becho (?:-n )?('[^'\n]{1,200}'|"[^"\n]{1,200}"|[^\s"'|]{1,200})(?= ?\| ?(?:sudo -S|[^\n|;&]{1,200} --password-stdin))/g,
    isArgument,
  ),
  pattern(
    'password',
    ['chpasswd'],
    /\becho ["']?[\w.-]{1,40}:([^\s"'|]{1,200})(?=["']? ?\| ?(?:sudo )?chpasswd)/g,
    isLiteral,
  ),
  pattern(
    'secret',
    [' set ', 'setx ', 'setenv '],
    /\b(?:set|setx|setenv) (?:-[a-z]{1,4} )?[\w.:/-]{0,80}(?:token|secret|password|(?:api|access|secret)_?key) ["']?([^\s"'`]{6,})/gi,
    isStated,
  ),
  pattern(
    'password',
    ['identified ', "password '"],
    /(?:IDENTIFIED(?: WITH \w{1,30})? BY|PASSWORD) '([^'\n]{1,200})(?=')/gi,
    isLiteral,
  ),
];

/** `lead` is the expression for what stands between a program's name and the secret. */
function after(programs: string[], lead: string, accepts = isArgument, kind = 'password'): Detector {
  return pattern(
    kind,
    programs.map((program) => program.toLowerCase()),
    `\\b(?:${programs.join('|')})${lead}${VALUE}`,
    accepts,
  );
}
