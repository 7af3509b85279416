import { type Detector, pattern } from './detector';
import { isLiteral, isStated, looksLikePassword, looksRandom, unquoted } from './values';

// Secrets among a program's arguments, where no secret word names them.

const VALUE = String.raw`('[^'\n]{1,2000}'|"[^"\n]{1,2000}"|[^\s"'\x60]+)`;
/** Any other arguments of the same command. */
const OTHERS = String.raw`(?:[^\n|;&]{0,200}? )?`;

const isArgument = (value: string): boolean => isLiteral(unquoted(value)) && !/^-|^\d{1,5}:\d/.test(value);
const isNoSwitch = (value: string): boolean => isArgument(value) && !value.startsWith('/');

/** `lead` is the expression for what stands between a program's name and the secret. */
function after(programs: string[], lead: string, accepts = isArgument, kind = 'password'): Detector {
  return pattern(
    kind,
    programs.map((program) => program.toLowerCase()),
    new RegExp(String.raw`\b(?:${programs.join('|')})${lead}${VALUE}`, 'g'),
    accepts,
  );
}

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
