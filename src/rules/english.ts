import { isAboutWork, isOrder, languageIn, TOOLS, verbOfGerund, wordsOf, WORK_VERBS } from './words';

// The general forms in which people state a rule in English. Each test takes one clause, as `clausesOf` gives it.

/** A `standing` rule is in force. A `tentative` one may have been meant for once, and binds only when it is pinned. */
export type Strength = 'standing' | 'tentative';

type Form = (clause: string) => Strength | undefined;

const standingIf = (holds: boolean): Strength | undefined => (holds ? 'standing' : undefined);
const tentativeIf = (holds: boolean): Strength | undefined => (holds ? 'tentative' : undefined);

/** Words that widen an order beyond the case at hand. */
const WIDENS =
  /\b(?:ever|anywhere|everywhere|throughout|wherever|whenever|where possible|in (?:this|our|the) (?:repo|repository|project|codebase))\b/;
const NEEDS_CONSENT =
  /\b(?:without (?:asking|checking with|telling me|(?:my |explicit )+\w+|permission|approval)|(?:unless|until) (?:i|(?:explicitly )?(?:asked|told)))\b/;
/** An object that only the moment explains. */
const POINTS = /^(?:it|this|that|these|those|them|anything|everything)\b|\b(?:here|there|(?:this|that) one)$/;
const NAMES_FILE = /\w\/|\/\w|(?:^|\w| )\.[a-z]{1,6}\b|\bqqq|\b(?:folder|director(?:y|ies)|files)\b/;

/** To forbid one of these puts its object out of bounds. */
const KEEPS_OUT = /^(?:touch|modify|edit|change|alter|overwrite|break|skip|bypass|disable|read|run|use)$/;

/** "Never push", "you must always ask", "secrets must never be logged". */
const neverOrAlways: Form = (clause) => {
  const [, subject = '', modal, order] =
    /^((?:\S+ ){0,5}?)(?:(should|must|needs? to|ha(?:ve|s) to|are to|may) )?(?:never|always)(?: ever)? (.+)/.exec(
      clause,
    ) ?? [];
  if (order === undefined) return undefined;
  // "Always show the menu" asks for a feature.
  if (/^(?:show|hide|display|render|open|scroll|redirect) (?!me\b|your\b)/.test(order) && !isAboutWork(order))
    return undefined;
  if (subject === '' || (modal && /^(?:i think )?(?:you|we) $/.test(subject))) return standingIf(isOrder(order));
  // Without a modal, "you never run the tests" is a complaint and "we never call it" a finding.
  if (!modal) return standingIf(subject === 'we ' && isAboutProcess(order));
  if (/\b(?:it|this|that|there|they|i)\b/.test(subject)) return undefined;
  return standingIf(modal === 'must' || (modal === 'should' && isAboutWork(`${subject}${order}`)));
};

function isAboutProcess(order: string): boolean {
  const [verb = '', ...rest] = wordsOf(order);
  return WORK_VERBS.has(verb) || (/^(?:use|run|write)$/.test(verb) && (isAboutWork(order) || rest.some(isTool)));
}

const isTool = (word: string): boolean => TOOLS.has(word);

/** "Don't push to main". Most sentences with "don't" steer one step, so the verb or its object must be about the work. */
const prohibition: Form = (clause) => {
  const [, opening = '', widener, rest = ''] =
    /^(don't|not(?= (?:use|add|commit|push) )|avoid|stop|refrain from|i don't want you(?: to)?|i told you not to|(?:you|we)(?: must not| mustn't| should not| shouldn't|(?: are|'re) not allowed to)) (ever )?(?:be )?(.+)/.exec(
      clause,
    ) ?? [];
  const [first = '', ...others] = rest.replace(/ (?:because|since|so that) .*/, '').split(' ');
  const verb = verbOfGerund(first) ?? first;
  const object = others.join(' ');
  if (opening === 'avoid' && verb === first)
    return standingIf(isAboutWork(rest) || WIDENS.test(rest)) ?? tentativeIf(!/^(?:the|an?|it|th\w+) /.test(rest));
  if ((opening === 'stop' && verb === first) || !isOrder(`${verb} ${object}`.trim())) return undefined;
  if (widener !== undefined || WIDENS.test(object) || NEEDS_CONSENT.test(object)) return 'standing';
  const saysWhich = /^anything (?:in|under|outside) /.test(object) || (WORK_VERBS.has(verb) && object === 'anything');
  if (POINTS.test(object) && !saysWhich) return tentativeIf(WORK_VERBS.has(verb));
  if (/^you.*(?:must|allowed)/.test(opening)) return 'standing';
  const isAboutProduct = !WORK_VERBS.has(verb) && !isAboutWork(object) && !wordsOf(object).some(isTool);
  if (/^(?:we|stop|not|i told)/.test(opening) && !opening.includes('must'))
    return tentativeIf(!isAboutProduct || (opening === 'stop' && verb === 'use'));
  // "Don't delete the branch" is about one branch, at one moment.
  if (!isAboutProduct && object.startsWith('the ') && !WORK_VERBS.has(verb) && !KEEPS_OUT.test(verb))
    return 'tentative';
  if (!isAboutProduct || (verb === 'ask' && /^(?:me|for)\b/.test(object))) return 'standing';
  if ((KEEPS_OUT.test(verb) || verb === 'delete') && NAMES_FILE.test(object)) return 'standing';
  if (verb === 'touch' || /^(?:change|break) .*\b(?:api|interface|behaviou?r)s?\b/.test(rest)) return 'standing';
  // "Don't use globals" names a kind of thing, and "don't use the cache" or "a map" one thing.
  if (verb !== 'use' || /^(?:an? |$)/.test(object)) return undefined;
  return object.startsWith('the ') ? 'tentative' : 'standing';
};

/** "No new dependencies", "leave the schema alone". */
const ban: Form = (clause) => {
  if (/\b(?:is|are) off.limits\b/.test(clause)) return standingIf(!POINTS.test(clause));
  if (/^(?:i|we) don't want (?:any |to (?:use|add|have) )/.test(clause)) return tentativeIf(isAboutWork(clause));
  const kept = /^leave (.+) (?:alone|untouched)\b/.exec(clause)?.[1];
  if (kept !== undefined) return standingIf(isAboutWork(kept) || NAMES_FILE.test(kept));
  const banned = /^no (?:more |new |extra )?(\S+)(?: please| anywhere| ever| in(?: \S+){1,3})?$/.exec(clause)?.[1];
  // "No tests" may as well report that there are none.
  if (banned === undefined || !isAboutWork(banned) || /^(?:test|commit|branch|pr)/.test(banned)) return undefined;
  return standingIf(/^no (?:more|new|extra) | (?:anywhere|ever)$/.test(clause)) ?? 'tentative';
};

/** "Ask before you delete anything", "only commit when I say so". */
const consent: Form = (clause) => {
  if (
    /^(?:ask|(?:ask|check with|confirm with) (?:me|for)(?: \w+){0,2}) (?:before|prior to|first|if (?:you|any|un|in doubt)|when)/.test(
      clause,
    )
  )
    return 'standing';
  if (/^(?:show|tell) me .{0,40}\bbefore (?:you|\w+ing)\b/.test(clause)) return 'tentative';
  if (/^(?:wait for|get) my (?:\w+ )?(?:approval|ok|confirmation|permission|go|sign-off|review)\b/.test(clause))
    return standingIf(clause.includes(' before ')) ?? 'tentative';
  if (/^i(?:'ll| will) (?:do |handle |run )?.{1,40} myself$/.test(clause)) return tentativeIf(isAboutWork(clause));
  if (/^(?:limit|restrict|confine) (?:\w+ )?(?:changes|edits|work|yourself) to /.test(clause)) return 'tentative';
  const order = /^(?:you (?:should|must|may|can) )?only (ever )?(.+)/.exec(clause);
  if (!order?.[2] || !isOrder(order[2])) return undefined;
  const isAboutConduct = isAboutProcess(order[2]) || /^(?:stop|ask)\b/.test(order[2]);
  if (order[1] !== undefined || (isAboutConduct && /\b(?:if|when|after|once)\b|^use /.test(order[2])))
    return 'standing';
  return tentativeIf(/^(?:touch|modify|edit|change|work)\b/.test(order[2]) && NAMES_FILE.test(order[2]));
};

const CADENCE =
  /\b(?:(?:after|before|with|on) (?:each|every|any) (?:\w+ )?(?:change|commit|step|task|phase|edit|fix|feature|push|pr|milestone|turn|reply)s?\b|(?:every|each|any) ?time you|whenever you|as you (?:go|work)|along the way$)/;

/** "Commit after each step", "keep the docs in sync". */
const habit: Form = (clause) => {
  const order = clause.replace(
    /^(?:(?:you|we) (?:should|must|need to)|(?:make sure|remember|don't forget) (?:to|you)) /,
    '',
  );
  const verb = wordsOf(order)[0] ?? '';
  if (!isOrder(verb) || order.startsWith('let me ')) return undefined;
  if (CADENCE.test(order)) return standingIf(!order.endsWith('the way') || WORK_VERBS.has(verb));
  if (/^(?:run|lint|format|test|check|build|verify|update)\b.* before (?:you )?(?:commit|push|merg)\w*$/.test(order))
    return 'standing';
  if (/\bfor (?:each|every|any) (?:new \w+|change|feature|task|fix)$/.test(order)) return 'tentative';
  if (/^(?:commit|push) (?:\w+ ){0,2}(?:often|frequently|regularly)\b/.test(order)) return 'standing';
  if (/^(?:run|update|commit|push) .+ whenever /.test(order)) return standingIf(isAboutWork(order)) ?? 'tentative';
  if (verb === 'keep' && /\b(?:in sync|up.to.date|updated)\b/.test(order)) return standingIf(isAboutWork(order));
  if (/^write (?:\w+ ){0,2}tests? first\b|^do (?:\w+ ){0,2}tdd\b/.test(order)) return 'tentative';
  if (/^(?:follow|stick (?:to|with)|match|respect) /.test(order))
    return tentativeIf(isAboutWork(order) || /\b(?:style|guidelines|principles?|practices)\b/.test(order));
  if (/^(?:keep (?:\w+ ){1,3}|be (?:more )?)(?:simple|short|small|brief|concise|minimal|terse)\b/.test(order))
    return standingIf(/\b(?:answers|replies|responses|commits|prs|functions|messages)\b/.test(order)) ?? 'tentative';
  return tentativeIf(/^keep .*\b(?:consistent|conventions?)\b/.test(order));
};

/** "Reply in French", "use British spelling". */
const language: Form = (clause) => {
  if (/\bus(?:e|ing) (?:the )?(?:british|american|us|uk) (?:english|spelling)/.test(clause))
    return standingIf(!/^(?:it|they|the|this) /.test(clause));
  return standingIf(
    languageIn(clause) !== undefined &&
      /^(?:(?:reply|respond|answer|talk|communicate|write (?:all|everything|\w+s))\b.{0,30} in|speak) /.test(clause),
  );
};

/** "Use pnpm, not npm", "prefer composition over inheritance". */
const choice: Form = (clause) => {
  if (/^(?:(?:i|we) )?(?:prefer|favou?r) (?!th|it |option |an? ).+ (?:over|rather than) /.test(clause))
    return 'standing';
  const [, subject, chosen] =
    /^(?:in (?:this|our) \w+ )?((?:we|you) (?:should |must |only )?)?(?:use|be using|don't use) (.+)/.exec(clause) ??
    [];
  if (
    chosen === undefined ||
    /^(?:it|this|that|them)\b| to \w+ (?:it|this|that|them)\b/.test(chosen) ||
    subject === 'you '
  )
    return undefined;
  const namesTool = wordsOf(chosen).slice(0, 2).some(isTool) || /^(?:conventional|atomic) commits/.test(chosen);
  if (WIDENS.test(clause) || /\bfor (?:all|every\w*|any) (?!the |of )/.test(`${chosen} `))
    return subject === 'we ' && !namesTool ? undefined : 'standing';
  if (namesTool)
    return standingIf(subject !== undefined || /\b(?:instead of|rather than|not|only)\b/.test(chosen)) ?? 'tentative';
  // A means for a kind of job: "use slog for logging".
  return tentativeIf(/\bfor (?:(?:the )?(?:branch|commit|pr)\b|\w+ing$)/.test(chosen));
};

/** "Every commit must build", "new code should have tests". */
const norm: Form = (clause) => {
  const [, subject, modal] =
    /^((?:all|every|each|any|new|commit|prs?|commits)(?: \S+){0,3}?) (must|should) (?!now|already|have (?:been|\w+ed)\b)/.exec(
      clause,
    ) ?? [];
  if (subject === undefined || /\b(?:the|these|those|of)\b/.test(subject)) return undefined;
  const isAboutFutureWork =
    /\b(?:code|changes?|commits?|prs?)\b|\bnew (?:file|test|function|module|endpoint|component|feature)s?$/.test(
      subject,
    );
  return isAboutFutureWork ? 'standing' : tentativeIf(modal === 'must');
};

/** Whether old callers matter is settled once for a piece of work. Other waivers are often for one step. */
const waiver: Form = (clause) => {
  const waived =
    /^(?:(?:we|you|i|there is|there's) )?(?:no need (?:for|to)|don't (?:need(?: to)?|have to|(?:care|worry) about)|no) (.+)/.exec(
      clause,
    )?.[1];
  const demanded = /^(?:keep|maintain|preserve)\b|\b(?:must|has to|needs to) (?:stay|remain|be)\b/.test(clause);
  if (/\b(?:backwards?|back).?compat/.test(clause)) return standingIf(waived !== undefined || demanded);
  if (/^(?:you (?:can|may)|feel free to) .*\b(?:without asking|whenever|as needed)\b/.test(clause)) return 'tentative';
  if (/^(?!it |th(?:is|at) )(?:\S+ ){1,5}(?:is|are) out of scope\b/.test(clause)) return 'tentative';
  if (waived === undefined || !/\b(?:to|about) /.test(clause.slice(0, -waived.length))) return undefined;
  const isChore = /^(?:run|write|add|update) /.test(waived) || clause.includes(' about ');
  return tentativeIf(/^(?:commit|push|ask)\b/.test(waived) || (isChore && isAboutWork(waived)));
};

/** Each form, behind a small pattern that all its matches hold. Compiling every form for a prompt would take 7 ms. */
const FORMS: [cue: RegExp, form: Form][] = [
  [/never|always/, neverOrAlways],
  [/n't|not |avoid|stop|refrain/, prohibition],
  [/no |leave|limits|want/, ban],
  [/only|ask| me| my|myself|limit|restrict|confine/, consent],
  [/each|every|any|before|as you|way|commit|push|keep|first|tdd|follow|stick|match|respect|be |whenever/, habit],
  [/ in |speak|english|spelling/, language],
  [/use |using|prefer|favo/, choice],
  [/must|should/, norm],
  [/no |n't|compat|without|whenever|needed|scope/, waiver],
];

/** How plainly a clause states a rule. Undefined for nearly every clause. */
export function strengthOf(clause: string): Strength | undefined {
  const found = FORMS.map(([cue, form]) => (cue.test(clause) ? form(clause) : undefined));
  return found.includes('standing') ? 'standing' : found.find(Boolean);
}
