import { type Detector, pattern } from './detector';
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
