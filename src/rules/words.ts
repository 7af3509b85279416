// The words that carry a text's meaning, those that speak of the work, and rules in languages other than English.
import { memoized } from '../base/text';

const COMMON = wordSet(`
  a about after again all also always an and any anymore anything are as at avoid be been before but by can could did do
  does don dont ever every for from get go going had has have here how i if in into is it its just let ll make may me
  more must my need never no not now of ok okay on once one only or our out please re really remember should so some
  stop sure than that the their them then there these they this those to too under up us use using ve want was we were
  what when where which while will with without would yes yet you your`);

const SAME_MEANING: Record<string, string> = {
  alter: 'chang',
  edit: 'chang',
  modifi: 'chang',
  touch: 'chang',
  remov: 'delet',
};

const stem = memoized(5000, (word) => {
  if (word.length < 4) return word;
  const bare = word
    .replace(/(?<=..)(?:ies|ied|y|ying)$/, 'i')
    .replace(/(?<=...)(?:ing|ed|(?<!s)s)$/, '')
    .replace(/(?<=...)e$/, '')
    .replace(/(?<=..)([b-df-hj-np-tv-z])\1$/, '$1');
  return Object.hasOwn(SAME_MEANING, bare) ? (SAME_MEANING[bare] ?? bare) : bare;
});

/** Acts that only the agent can be meant to do. To forbid one is a rule by itself. */
export const WORK_VERBS = wordSet(`
  commit push force force-push merge rebase squash stash amend deploy publish install mock hardcode hard-code guess assume
  overengineer over-engineer overcomplicate refactor reformat apologize apologise`);

const OTHER_VERBS = wordSet(`
  add allow alter answer ask avoid begin branch break build bump bypass call catch change check cite clean close comment
  confirm copy create delete disable do document drop edit end explain expose finish fix follow format generate give go
  handle hide ignore implement import include introduce invent keep kill leave let link lint list log maintain make mark
  mention modify move name note open overwrite pass pin plan prefer prefix preserve print pull put read record release rely
  remove rename reply report reset respect respond restart reuse revert review rewrite run save search send set share show
  sign skip speak stage start stay stick stop store suggest summarize swallow switch tag take talk tell test think touch
  track treat trust try update upgrade use verify wait work wrap write be`);

/** How the work is done, as opposed to what the product does. */
const WORK_SUBJECTS = wordSet(`
  commit commits committing push pushing merging rebase squash stash branch branches pr prs worktree worktrees git main master
  test tests testing tdd lint linter linting typecheck formatter ci docs documentation docstrings changelog readme comments
  convention conventions patterns naming emoji emojis dependency dependencies libraries packages compatibility subagent
  subagents secrets credentials production prod migrations schema lockfile codebase mocks fallbacks workarounds hacks
  co-author co-authored-by attribution generated`);

/** Programs and styles among which a project picks one. */
export const TOOLS = wordSet(`
  npm npx pnpm yarn bun bunx deno uv uvx pip poetry conda venv mise cargo docker podman gh jj rg ripgrep grep
  pytest unittest jest vitest mocha playwright cypress ruff biome eslint prettier typescript javascript tailwind
  tabs spaces camelcase snake_case kebab-case pascalcase subagent subagents worktree worktrees tdd`);

const LANGUAGES = wordSet(`
  english spanish french german portuguese italian dutch polish russian ukrainian turkish swedish norwegian danish finnish
  czech greek arabic hebrew hindi chinese japanese korean vietnamese thai indonesian`);

export const wordsOf = (text: string): string[] => text.match(/[a-z](?:[\w'-]*\w)?/g) ?? [];

/** After "never" or "always" these go on to a report: "never got the mail", "always the same". */
const NO_ORDER = wordSet(`
  get got see saw seen had have been was did done went gone came ran made took found thought knew know mind worry bother
  like want need think said told heard hit lost forgot broke sent built wrote kept left gave given taken written shown the a an on in at with for to of once again before after if when until unless`);

/** `\b` knows only ASCII letters. */
const whole = (...forms: string[]): RegExp => new RegExp(`(?:^|[\\s,;:¡])(?:${forms.join('|')})(?![a-zà-ÿа-яё])`);
/** At the start of a clause, where no subject comes before the verb. */
const opening = (form: string): string =>
  `(?<=^|[,;:] |¡|(?:^| )(?:y|e|et|und|pero|mas|mais|ma|aber|bitte|por favor) )(?:${form})`;

const SPANISH_DONT = 'uses|utilices|toques|modifiques|edites|borres|elimines|subas|ejecutes|instales|añadas|agregues';
const SPANISH_DO = 'usa|utiliza|ejecuta|escribe|pregunta|haz';
const PORTUGUESE_DO = 'use|utilize|mexa|altere|modifique|edite|apague|rode|execute|instale|adicione|escreva|pergunte';
const FRENCH_STEMS = 'utilis|touch|modifi|supprim|pouss|lanc|exécut|ajout|install|demand|commit|committ|vérifi';
const GERMAN_STEMS = 'verwende|benutze|nutze|ändere?|lösche|pushe|committe|schreibe?|frage?|führe?|antworte|teste';
const ITALIAN_DONT = 'usare|toccare|modificare|cancellare|eseguire|aggiungere|installare';

const IN_LATIN_SCRIPT = whole(
  'a partir de (?:ahora|agora)|de (?:ahora|aquí) en adelante|de agora em diante|daqui (?:pra|para) frente',
  "désormais|dorénavant|à partir de maintenant|ab (?:jetzt|sofort)|von (?:jetzt|nun) an|d'ora in (?:poi|avanti)|vanaf nu",
  opening(`(?:nunca|jamás) (?:${SPANISH_DONT}|hagas|cambies|escribas)|no (?:${SPANISH_DONT}|hagas (?:commit|push))`),
  opening(`(?:${SPANISH_DO}|esegui|scrivi|chiedi) (?:siempre|sempre)|siempre (?:${SPANISH_DO})`),
  opening(`(?:nunca|sempre) (?:${PORTUGUESE_DO}|faça|responda)|não (?:${PORTUGUESE_DO}|faça (?:commit|push))`),
  opening(`(?:${PORTUGUESE_DO}) sempre`),
  opening(`n(?:e |')(?:(?:${FRENCH_STEMS})ez?|fais|faites) (?:jamais|pas)|ne jamais \\S+(?:er|ir|re)`),
  opening(`(?:(?:${FRENCH_STEMS})ez?|fais|écris|réponds) toujours|toujours (?:${FRENCH_STEMS})er`),
  opening(`(?:${GERMAN_STEMS})(?:n sie)? (?!ich)(?:\\S+ ){0,4}(?:immer(?! noch| wieder)|nie|niemals)`),
  opening(
    '(?:immer|nie|niemals) (?:\\S+ ){0,5}(?:verwenden|benutzen|ändern|löschen|pushen|committen|ausführen|anfassen)',
  ),
  opening(`non (?:${ITALIAN_DONT}|fare mai)|gebruik (?:altijd|nooit)`),
  opening(
    '(?:respond[ae]|responde-me|respóndeme|réponds|répondez|antworte|rispondi) (?:\\S+ )?(?:en|em|auf|in) (?:español|français|português|deutsch|italiano)',
  ),
);
const LATIN_CUE =
  /\b(?:nunca|jam[aá]|s[i]?empre|toujours|immer|nie|altijd|nooit|n[oã]o?n? [a-z]+(?:es|as|are|ere|ire)\b|não |ne? ?'?\S+ pas\b|partir|adelante|diante|frente|ab |von |vanaf|d'ora|r[eéi]sp[oó]nd[aeis]|antworte)|sormais|navant|répond/;

const IN_CYRILLIC = whole(
  '(?:никогда не|всегда) [а-яё]+(?:[аяуе]й|[шдрт]и|[вн]ь)(?:те)?',
  'не (?:трогай|используй|коммить|пушь)(?:те)?|впредь|отныне|отвечай(?:те)? (?:на|по-)\\s?[а-я]+',
);

const CHINESE_ACTS = '用|修改|改动|改動|动|動|碰|提交|推送|删除|刪除|添加|运行|運行|执行|執行|写|寫';
const IN_EAST_ASIAN_SCRIPT = new RegExp(
  [
    '从现在[开起]|從現在[開起]|[以今][后後][，,]?(?:都|请|請|不要|别|別|一律|每次)|(?:永远|永遠|绝对|絕對|千万|千萬)(?:不要|别|別)',
    `(?:^|[，,；; 请請])(?:不要|[请請]勿|禁止|不准|不许|别|別|始终|始終|一律|务必|務必)(?:再|直接|先)?使?(?:${CHINESE_ACTS})`,
    '用(?:简体|繁體)?中文(?:回|交流|沟通)',
    '(?:常に|必ず|絶対に|今後は?|これからは|毎回).{0,60}(?:[てで]ください|[てで]下さい|ないで|して|使って|こと|ように|るな)[。！!.]?$',
    '(?:使わ|触ら|(?:変更|編集|削除|コミット|プッシュ|使用)し)ない(?:で(?:ください|下さい)?|こと)[。！!.]?$|語で(?:答え|返答|返信|回答|話)し?て',
    '(?:항상|반드시|앞으로는).{0,60}(?:줘|세요|해라)[.!]?$|(?:절대|앞으로).{0,60}(?:지 ?마|말 것)|(?:사용하|수정하|건드리|커밋하|푸시하)지 ?마',
  ].join('|'),
);

/** Question words, words for "yet" and "this time", objects that only the moment explains, and the words of a complaint. */
const PASSING_IN_LATIN_SCRIPT = whole(
  'por qu[eé]|pourquoi|est-ce|warum|wieso|perché|todavía|aún|por ahora|esta vez|ainda|por enquanto|encore|pour l.instant',
  '(?:nada|eso|esto|isso|isto|ça|cela|niente|aquí|aqui|ici)[.!]?$',
  'err(?:or|o|eur|ore)|fehler|funciona|funktioniert|funziona|marche|falla|falha|mism[oa]|mesm[oa]|même|stess[oa]|viej[oa]|incorrect[oa]',
);
const PASSING_IN_OTHER_SCRIPTS =
  /[吗嗎呢]|[为為]什[么麼]|怎[么麼]|是否|(.)不\1|先不|先[别別]|暂时|暫時|这次|這次|[它这這那][个個]?(?:了|[，,。]|$)|任何|失[败敗]|[报報][错錯]|不了|ので|のに|なぜ|どうして|まだ|今回|今は|それは?を?[変触使]|왜|아직|이번|почему|зачем|пока|это(?![а-я])| ли /;

/** A set from a list of words with spaces between them. */
export function wordSet(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/));
}

/** The words that carry a text's meaning, without their endings. Scripts without spaces give one term a character. */
export function termsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[a-z0-9\u00c0-\u1fff\uac00-\ud7af]{2,40}|[\u30a0-\u9fff]/g) ?? [];
  return new Set(words.filter((word) => !COMMON.has(word)).map(stem));
}

export function countShared(wanted: Iterable<string>, present: Pick<Set<string>, 'has'>): number {
  let shared = 0;
  for (const term of wanted) if (present.has(term)) shared++;
  return shared;
}

/** The share of `wanted` that is in `present`; 0 when nothing is wanted. */
export function coverage(wanted: Set<string>, present: Set<string>): number {
  return wanted.size === 0 ? 0 : countShared(wanted, present) / wanted.size;
}

/**
 * As `termsOf`, but a file name, a flag, a number or a single letter stays whole,
 * so that `a.ts` and `b.ts` have nothing in common.
 */
export function exactTermsOf(text: string): Set<string> {
  return new Set(
    bareWordsOf(text).flatMap((word) =>
      /^-|[./_+#\d]|^[b-hj-z]$/i.test(word) ? [word] : [...termsOf(word.replace(/['’]\w+$/, ''))],
    ),
  );
}

/** The words of a text without the punctuation around them. Case counts only in a flag or a name, as in `-D`. */
export function bareWordsOf(text: string): string[] {
  return text
    .replaceAll('’', "'")
    .split(/\s+/)
    .map((word) => word.replace(/^[("'`“]{1,3}|[)"'`”/.,;:!?。！]{1,5}$/g, ''))
    .map((word) => (/^\p{L}[\p{L}'-]*$/u.test(word) ? word.toLowerCase() : word))
    .filter(Boolean);
}

/** The language that a text, in lower case, names. */
export function languageIn(text: string): string | undefined {
  return wordsOf(text).find((word) => LANGUAGES.has(word));
}

export function isAboutWork(text: string): boolean {
  return wordsOf(text).some((word) => WORK_SUBJECTS.has(word));
}

/** Whether a text, in lower case, opens with a verb in the form of an order. */
export function isOrder(text: string): boolean {
  const [, verb = '', rest = ''] = /^([a-z-]+)(?: (.*))?$/.exec(text) ?? [];
  if (WORK_VERBS.has(verb) || OTHER_VERBS.has(verb)) return true;
  if (verb === '' || NO_ORDER.has(verb) || /(?:[^su]s|[^e]ed|ing|ly)$/.test(verb)) return false;
  // A verb that is not listed shows itself by its ending or by its object.
  return /...(?:ate|i[sz]e|ify)$/.test(verb) || /^(?:the|an?|any|all|your|my|our|me) /.test(rest);
}

/** "adding" as "add", and "using" as "use". Undefined for any other word. */
export function verbOfGerund(word: string): string | undefined {
  if (!word.endsWith('ing')) return undefined;
  const stem = word.slice(0, -3);
  return [stem, `${stem}e`, stem.slice(0, -1)].find((verb) => WORK_VERBS.has(verb) || OTHER_VERBS.has(verb));
}

/**
 * `sentence` is in lower case, and does not end in a question mark. "Always" and "never" open as many complaints as
 * rules, so each form needs a verb in the mood of an order, or words that can only mean "from now on".
 */
export function isRuleInOtherLanguage(sentence: string): boolean {
  if (/[\u0400-\u04ff\u3040-\ud7af]/.test(sentence))
    return (
      (IN_EAST_ASIAN_SCRIPT.test(sentence) || IN_CYRILLIC.test(sentence)) && !PASSING_IN_OTHER_SCRIPTS.test(sentence)
    );
  // The cue spares compiling the large pattern for a sentence in English.
  return LATIN_CUE.test(sentence) && IN_LATIN_SCRIPT.test(sentence) && !PASSING_IN_LATIN_SCRIPT.test(sentence);
}
