import { wordSet } from './terms';

// The words that tell an instruction about the work from a remark about the product.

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

/** The language that a text, in lower case, names. */
export function languageIn(text: string): string | undefined {
  return wordsOf(text).find((word) => LANGUAGES.has(word));
}

export function isAboutWork(text: string): boolean {
  return wordsOf(text).some((word) => WORK_SUBJECTS.has(word));
}

/** After "never" or "always" these go on to a report: "never got the mail", "always the same". */
const NO_ORDER = wordSet(`
  get got see saw seen had have been was did done went gone came ran made took found thought knew know mind worry bother
  like want need think said told heard hit lost forgot broke sent built wrote kept left gave given taken written shown the a an on in at with for to of once again before after if when until unless`);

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
