// Secrets and personal data that are known by their own form: tokens, private keys, addresses and numbers.
import { behind, pattern, type Detector, type Secret } from './detector';
import { looksGenerated } from './values';

/** A prefix such as `sk-` or `hf_` also starts ordinary names, which are words joined by a separator. */
const isNoName = (value: string): boolean => !/^[a-z]+\d{0,3}(?:[_-](?:[a-z]{1,15}\d{0,3}|\d{1,4}))+$/.test(value);

const token = (hints: string[], expression: RegExp): Detector => pattern('token', hints, expression, isNoName);

/** Tokens that their issuers mark with a prefix. `\\[nt]` lets one follow a JSON-escaped line break. */
export const TOKEN_DETECTORS: Detector[] = [
  // OpenAI, Anthropic, OpenRouter and the many that copy them.
  token(['sk-'], /(?<=^|[^A-Za-z\d]|\\[nt])sk-[\w-]{20,}/g),
  // Stripe, Clerk, ElevenLabs, Groq.
  token(['k_live_', 'k_test_', 'k_prod_'], /[sr]k_(?:live|test|prod)_[A-Za-z\d]{10,}/g),
  token(['sk_', 'whsec_'], /(?:\b[gt]?sk|whsec)_[A-Za-z\d+/]{24,}=*/g),
  token(['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'github_pat_'], /(?:gh[pousr]|github_pat)_\w{20,}/g),
  token(
    ['glpat-', 'gldt-', 'glrt-', 'glptt-', 'glcbt-', 'gloas-'],
    /gl(?:pat|dt|rt|ptt|cbt|oas)-[\w-]{16,}(?:\.[\w-]+)*/g,
  ),
  pattern('token', ['xox', 'xapp-'], /(?:xox[a-z](?:\.xox[a-z])?-|xapp-\d)[\w-]{10,}/g),
  pattern('aws key', ['akia', 'asia', 'abia', 'acca'], /(?<![A-Z\d])(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/g),
  // Google: API keys, OAuth secrets, access and refresh tokens.
  token(['aiza', 'gocspx-', 'ya29.', '1//0'], /(?:AIza|GOCSPX-|ya29\.(?:c\.)?|\b1\/\/0)[\w-]{24,}/g),
  // Package registries.
  token(['npm_', 'pypi-', 'rubygems_', 'dckr_'], /npm_[A-Za-z\d]{30,}|(?:pypi-Ag|rubygems_|dckr_[op]at_)[\w-]{24,}/g),
  // Hugging Face, Replicate, xAI, Perplexity, NVIDIA, Pinecone, LangSmith, Tavily.
  token(['hf_', 'r8_', 'xai-', 'pplx-'], /\b(?:hf_|r8_|xai-|pplx-)[A-Za-z\d]{30,}/g),
  token(['nvapi-', 'pcsk_', 'lsv2_', 'tvly-'], /\b(?:nvapi-|pcsk_|lsv2_|tvly-)[\w-]{24,}/g),
  // SendGrid, Mailgun, Mailchimp, Brevo.
  token(['sg.'], /\bSG\.[\w-]{16,32}\.[\w-]{16,}/g),
  token(['key-', '-us', 'xkeysib-'], /\b(?:key-[a-f\d]{32}\b|[a-f\d]{32}-us\d{1,2}\b|xkeysib-[\w-]{40,})/g),
  // Shopify, Square, DigitalOcean, Doppler, Databricks.
  token(['shp', 'sq0'], /\b(?:shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-)[\w-]{22,}/g),
  token(['_v1_', 'dp.', 'dapi'], /\b(?:do[opr]_v1_[a-f\d]{40,}|dp\.(?:pt|st|ct|sa)\.[\w.-]{40,}|dapi[a-f\d]{32,})/g),
  // Vault, Terraform, 1Password, age, Tailscale.
  token(['hvs.', 'hvb.', 'hvr.', '.atlasv1.'], /\b(?:hv[sbr]|[A-Za-z\d]{14}\.atlasv1)\.[\w=-]{24,}/g),
  token(['ops_ey', 'age-secret', 'tskey-'], /\b(?:ops_ey|AGE-SECRET-KEY-1|tskey-)[\w+/=-]{20,}/g),
  // Linear, Notion, Figma, Atlassian, Postman.
  token(['lin_api_', 'ntn_', 'secret_'], /\b(?:lin_api|ntn|secret)_[A-Za-z\d]{40,}/g),
  token(['figd_', 'atatt3', 'pmak-'], /\b(?:figd_|ATATT3|PMAK-)[\w=-]{30,}/g),
  // Grafana, Sentry, New Relic, Sonar.
  token(['glsa_', 'glc_', 'sntry', 'nrak-'], /\b(?:glsa_|glc_|sntry[su]_|NRAK-)[\w+/=]{27,}/g),
  token(['sqp_', 'squ_', 'sqa_'], /\bsq[pua]_[a-f\d]{40}\b/g),
  // Supabase, PlanetScale, Netlify, Vercel, Fly, Heroku, Pulumi.
  token(['sbp_', 'sb_secret_', 'pscale_', 'nfp_'], /\b(?:sbp|sb_secret|pscale_(?:tkn|pw|oauth)|nfp)_[\w-]{24,}/g),
  token(['vcp_', 'vck_', 'fm2_', 'hrku-', 'pul-'], /\b(?:vc[pk]_|fm2_|HRKU-|pul-)[\w+/=-]{36,}/g),
  // Twilio, Azure client secrets, Telegram and Discord bots.
  token(['sk'], /\bSK[a-f\d]{32}\b/g),
  token(['q~'], /\b[\w~.]{3}\dQ~[\w~.-]{31,34}/g),
  token([':aa'], /(?<!\d)\d{8,10}:AA[\w-]{30,}/g),
  pattern('token', ['.g', '.x', '.y'], /(?<![\w-])[MNO][\w-]{23,27}\.[GXY][\w-]{5}\.[\w-]{27,}/g, looksGenerated),
  // A header too long to end within sight counts as well, so that a cut never hides what it is.
  pattern('jwt', ['eyj'], /(?<=^|[^\w-]|\\[nt]|%3D|%20)eyJ(?:[\w-]{8,1000}(?:\.[\w=-]{2,}){1,4}|[\w-]{1000}[\w.-]*)/g),
  pattern('password hash', ['$2a$', '$2b$', '$2y$'], /\$2[aby]\$\d\d\$[./A-Za-z\d]{53}/g),
  pattern(
    'password hash',
    ['$1$', '$5$', '$6$', '$y$', '$apr1$', '$argon2'],
    /\$(?:[156y]|apr1|argon2i?d?)\$[\w./+=,$]{28,}/g,
  ),
];

const ANY_TEXT = [''];
const PRIVATE_KEY = 'private key';
const EDGE = /-{4,5} ?(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/gi;
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}/y;
/** Between two lines of a key: real or escaped line ends, quoting, a diff's or a comment's margin, line numbers. */
const GAP = /(?:[\s"'`,>#*|→-]|\\{1,4}[nrt"]|\\(?=\s)|\+(?=\s)|\/\/(?= )|\d{1,6}[→\t:|]){0,80}/y;
const RUN = /[A-Za-z\d+/=]*(?:\\\/[A-Za-z\d+/=]*){0,40}/y;
const SHORTEST_LINE = 16;
const LONGEST_KEY = 16_000;

export const PRIVATE_KEY_DETECTORS: Detector[] = [
  { hints: ['private key'], find: findBlocks },
  pattern(PRIVATE_KEY, ['private-lines'], /Private-Lines: \d{1,3}\s{1,2}([A-Za-z\d+/=\r\n]+)/g),
  // A PEM key that was encoded once more, as in a kubeconfig.
  pattern(
    PRIVATE_KEY,
    ['ls0tls1crudjti'],
    /LS0tLS1CRUdJTi(?:BSU0EgUFJJ|BQUklWQVRF|BFQyBQUklW|BPUEVOU1NI)[A-Za-z\d+/=]*/g,
  ),
];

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

export const PERSONAL_DETECTORS: Detector[] = [
  ...['@', '%40', '%2540'].map((sign) => ({ hints: [sign], find: (text: string) => findAddresses(text, sign) })),
  behind(
    /\d{4}[ -]?\d{4}/,
    pattern(
      'card number',
      ANY_TEXT,
      /(?<![\w./-])[2-6]\d{3}(?:\d{11,12}|(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{5})(?![\w-]|\.\d)/g,
      isCardNumber,
    ),
  ),
  behind(
    /[A-Z]{2}\d\d/,
    pattern(
      'bank account',
      ANY_TEXT,
      /\b(?:A[DET]|B[EGR]|C[HYZ]|D[EK]|E[ES]|F[IR]|G[BR]|H[RU]|I[ELST]|L[ITUV]|M[CT]|N[LO]|P[LT]|RO|S[AEIK]|TR|UA)\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?\b/g,
      isBankAccount,
    ),
  ),
  behind(
    /-\d\d-\d{4}/,
    pattern('id number', ['-'], /(?<![\w./-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])/g),
  ),
  // A diff's added line of numbers has no country code, which is short and followed by a separator.
  behind(
    /\+[1-9]/,
    pattern(
      'phone number',
      ['+'],
      /(?<![\w+)])(?:\+[1-9]\d{0,2}(?:[ -]\(?\d{1,5}\)?){2,5}|(?<=[ "':=])\+[1-9]\d{9,13})(?![\w:]|\.\d)/g,
      (value) => /^\d{10,15}$/.test(value.replace(/\D/g, '')) && !/\d{4}-\d\d-\d\d/.test(value),
    ),
  ),
  behind(/\d\) \d{3}-/, pattern('phone number', [') '], /(?<!\w)\([2-9]\d\d\) \d{3}-\d{4}\b/g)),
  pattern(
    'phone number',
    ['phone', 'mobile', 'call me'],
    /\b(?:(?:tele)?phone(?: number)?|mobile|call me)["']?(?: is| at| on|:)? ["']?(\d{2,5}[ .-]?\d{3,4}[ .-]?\d{4})\b/gi,
  ),
];

function skip(expression: RegExp, text: string, from: number): number {
  expression.lastIndex = from;
  return expression.test(text) ? expression.lastIndex : from;
}

/** Where the Base64 lines after a header end. The last one may be short, as when the key was cut. */
function endOfBody(text: string, from: number): number {
  for (let end = from, lines = 0; ;) {
    const start = skip(GAP, text, end);
    const afterHeader = skip(HEADER, text, start);
    const next = afterHeader > start ? afterHeader : skip(RUN, text, start);
    if (afterHeader === start && next - start < SHORTEST_LINE) {
      const isLast = lines > 0 ? !/^ [a-z]/.test(text.slice(next, next + 2)) : text.startsWith('MI', start);
      return isLast && next > start ? next : end;
    }
    end = next;
    lines++;
  }
}

/** Where the Base64 lines before a footer start, for a key whose top was cut off. */
function startOfBody(text: string, from: number, footer: number): number {
  const pieces = text.slice(from, footer).split(/(\s+|\\+[nr])/);
  let start = footer;
  for (let index = pieces.length - 1, at = footer, lines = 0; index >= 0; index--) {
    const piece = pieces[index] ?? '';
    at -= piece.length;
    if (index % 2 === 1 || !piece) continue;
    if (!/^[A-Za-z\d+/=]+$/.test(piece)) break;
    const isShort = piece.length < SHORTEST_LINE;
    if (!isShort || (lines > 0 && start < footer && !/^[A-Za-z]?[a-z]+$/.test(piece))) start = at;
    if (isShort && lines++ > 0) break;
    lines++;
  }
  return start;
}

function findBlocks(text: string): Secret[] {
  const found: Secret[] = [];
  const edges = [...text.matchAll(EDGE)].map((edge) => ({
    opens: edge[1]?.toUpperCase() === 'BEGIN',
    start: edge.index,
    end: edge.index + edge[0].length,
  }));
  edges.forEach((edge, index) => {
    const [previous, next] = [edges[index - 1], edges[index + 1]];
    if (!edge.opens) {
      const start = startOfBody(text, Math.max(previous?.end ?? 0, edge.start - LONGEST_KEY), edge.start);
      if (start < edge.start) found.push({ start, end: edge.end, kind: PRIVATE_KEY });
      return;
    }
    const body = text.slice(edge.end, next?.start);
    const length = endOfBody(body, 0);
    const isClosed = next && !next.opens && (length > 0 ? body.length - length < 200 : holdsKey(body));
    if (isClosed) found.push({ start: edge.start, end: next.end, kind: PRIVATE_KEY });
    else if (length > 0) found.push({ start: edge.start, end: edge.end + length, kind: PRIVATE_KEY });
    if (!isClosed || length === 0) found.push(...strayLines(body, edge.end));
  });
  return found;
}

/** Code that only names the header and the footer has no Base64 between them. */
function holdsKey(body: string): boolean {
  return body.length < LONGEST_KEY && (/[A-Za-z\d+/]{40}/.test(body) || /^(?:\s|\\n)+[\w+/=]+(?:\s|\\n)+$/.test(body));
}

/** Full lines of a key behind a margin that we do not know, such as a logger's time stamps. */
function strayLines(body: string, offset: number): Secret[] {
  const found: Secret[] = [];
  let end = 0;
  for (const line of body.matchAll(/[A-Za-z\d+/=]+/g)) {
    if (line.index - end > 200) break;
    if (line[0].length < 60 || /^[a-f\d]+$/.test(line[0])) continue;
    end = line.index + line[0].length;
    found.push({ start: offset + line.index, end: offset + end, kind: PRIVATE_KEY });
  }
  return found;
}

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
