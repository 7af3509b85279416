// Reads a plan, in Markdown or in GSD's tags, and works out its open work.
import type { Todo } from '../agents/events';
import { asString } from '../base/json';
import { fencedLines, readFrontMatter, readSections, type Section } from '../base/markdown';
import { memoized, oneLine } from '../base/text';
import { coverage, termsOf } from '../rules/words';

interface PlanItem {
  text: string;
  /** From 1. */
  line: number;
  done: boolean;
  /** Its box reads `[-]` or `[/]`. */
  started?: true;
  /** Kiro marks it, or a task above it, with `*`. It is no open work until it is started. */
  optional?: true;
}

export interface Plan {
  title: string | null;
  /** The work, in order. */
  items: PlanItem[];
  /** Without checkboxes the items are the plan's steps, and their progress is not known. */
  hasCheckboxes: boolean;
  openQuestions: PlanItem[];
  criteria: PlanItem[];
}

type Topic = 'questions' | 'criteria' | 'excluded' | 'steps' | 'other';

interface ListLine extends PlanItem {
  topic: Topic;
  isBox: boolean;
  isStep: boolean;
}

interface Nesting {
  indent: number;
  number: string | undefined;
}

export interface OpenItem {
  text: string;
  /** Its line in the plan; null for an item of the agent's todo list. */
  line: number | null;
  /** `unknown` for a step of a plan without checkboxes. */
  status: 'pending' | 'in-progress' | 'unknown';
}

interface TaggedItem {
  text: string;
  /** From 0. */
  line: number;
  done: boolean;
}

interface TaggedPlan {
  title: string | null;
  tasks: TaggedItem[];
  /** Its `<verification>` and `<success_criteria>`. Their checkboxes are never ticked, and are not the work. */
  criteria: TaggedItem[];
}

interface Element {
  text: string;
  /** Where its opening tag stands, from 0. */
  line: number;
}

const TOPICS: [Topic, RegExp][] = [
  ['questions', /^(?:open |unresolved |outstanding |remaining )?questions\b|^open decisions/],
  ['criteria', /^(?:success|acceptance|exit) criteria|^definition of done|^done when/],
  ['excluded', /^(?:non goals|out of scope|not in scope|deferred|future (?:work|ideas)|alternatives|rejected)\b/],
  [
    'steps',
    /\b(?:checklist|steps|tasks|todos?|milestones)$|^(?:implementation|plan|implementation (?:plan|order)|(?:proposed )?changes|fix(?:es)?)$/,
  ],
];
const ITEM = /^( *)(?:([-*+])|\d{1,3}[.)])[ \t]*(?:\[([ xX~/-]?)\](?!\()(\\?\*(?= ))?[ \t]*)?(\S.*)/;
/** "2." or "2.1" before a task's text. */
const NUMBERING = /^(\d{1,3}(?:\.\d{1,3}){0,5})\.? /;
const STAGE = /^[*_]{0,2}(?:phase|step|wave|stage|task|milestone|slice) \d/i;
const MARKED_DONE = /✅|✔|^~~|\bDONE\b|[([](?:[Dd]one|[Cc]ompleted?)[)\]]/;
const FINISHED = /^(?:completed?|done|shipped|implemented|finished)\b/i;

const MOST_COMPARED = 200;

/** Each item is compared with each todo, which seldom repeats the item's number. */
const termsOfItem = memoized(500, (text) => termsOf(text.replace(NUMBERING, '').replace(/^task \d+:/i, '')));

const LONGEST_NAME = 300;
/** A task's name, or what stands for it in a checkpoint. The `<name>` of a decision's option is not the task's. */
const NAMING_TAGS: [tag: string, label: string][] = [
  ['name', ''],
  ['decision', 'Decide: '],
  ['what-built', 'Have the user verify: '],
  ['action', ''],
];

/** `isKnownFinished` is for a plan whose end is recorded outside it. */
export function parsePlan(text: string, isKnownFinished = false): Plan {
  const { data, body, bodyLine } = readFrontMatter(text.replaceAll('\u00a0', ' '));
  const lines = body.split('\n');
  const sections = readSections(body);
  const topics = topicsOfLines(sections, lines.length);
  const fenced = fencedLines(body);
  const listed = listLines(lines, sections, topics, fenced);
  const about = (topic: Topic): ListLine[] => listed.filter((item) => item.topic === topic);
  const boxes = listed.filter(({ isBox, topic }) => isBox && (topic === 'steps' || topic === 'other'));
  const isFinished = isKnownFinished || FINISHED.test(asString(data.status) ?? statusIn(lines) ?? '');
  const asSteps = (steps: PlanItem[]): PlanItem[] => steps.map((step) => ({ ...step, done: step.done || isFinished }));
  const placed = (items: PlanItem[]): PlanItem[] =>
    items.map(({ text, line, done, started, optional }) => ({
      text,
      line: line + bodyLine + 1,
      done,
      ...(started && { started }),
      ...(optional && { optional }),
    }));
  const tagged = readTaggedPlan(lines.map((content, line) => (fenced.has(line) ? '' : content)));
  if (tagged) {
    const { title, tasks, criteria } = tagged;
    return {
      title,
      items: placed(asSteps(tasks)),
      hasCheckboxes: false,
      openQuestions: [],
      criteria: placed(criteria),
    };
  }
  return {
    title: sections[0]?.title ?? asString(data.title) ?? null,
    items: placed(boxes.length > 0 ? boxes : asSteps(stepsOf(sections, topics, listed))),
    hasCheckboxes: boxes.length > 0,
    openQuestions: placed(about('questions').filter(({ done }) => !done)),
    criteria: placed(about('criteria')),
  };
}

function topicOf(key: string): Topic | undefined {
  return TOPICS.find(([, pattern]) => pattern.test(key))?.[0];
}

/** A subsection keeps its parent's topic unless it names one of its own. */
function topicsOfLines(sections: Section[], count: number): Topic[] {
  const topics = new Array<Topic>(count).fill('other');
  for (const { key, line, endLine } of sections) {
    const topic = topicOf(key);
    if (topic && topics[line] !== 'excluded') topics.fill(topic, line, endLine);
  }
  return topics;
}

function listLines(lines: string[], sections: Section[], topics: Topic[], fenced: Set<number>): ListLine[] {
  const headings = new Map(sections.map(({ line, key }) => [line, key]));
  const items: ListLine[] = [];
  let open: ListLine | undefined;
  // Bullets under a subheading such as "Files" are details, not steps.
  let underSteps = false;
  let optionalTask: Nesting | undefined;
  lines.forEach((raw, line) => {
    const content = raw.replaceAll('\t', '  ').trimEnd();
    const heading = headings.get(line);
    if (heading !== undefined) [underSteps, optionalTask] = [topicOf(heading) === 'steps', undefined];
    const isMarkup = fenced.has(line) || /^ *(?:\*\*|--|\*[^ [][^*]*\*|\d+\.\d)/.test(content);
    const [, indent = '', bullet, box, star, text] = (isMarkup ? null : ITEM.exec(content)) ?? [];
    if (text !== undefined) {
      const isStruckOut = text.replace(NUMBERING, '').startsWith('~~');
      const done = box === undefined ? MARKED_DONE.test(text) : /[xX]/.test(box) || isStruckOut;
      const nesting = { indent: indent.length, number: NUMBERING.exec(text)?.[1] };
      if (box !== undefined && !isUnder(optionalTask, nesting)) optionalTask = star ? nesting : undefined;
      const topic = topics[line] ?? 'other';
      open = {
        text,
        line,
        done,
        ...(!done && (box === '-' || box === '/') && { started: true }),
        ...(box !== undefined && optionalTask && { optional: true }),
        topic,
        isBox: box !== undefined,
        isStep: indent === '' && (!bullet || underSteps),
      };
      items.push(open);
    } else if (open && !fenced.has(line) && content.startsWith(' ')) open.text += ` ${content.trim()}`;
    else open = undefined;
  });
  return items;
}

/** Kiro nests by indenting, or only by numbering: 2.1 belongs to 2. */
function isUnder(parent: Nesting | undefined, { indent, number }: Nesting): boolean {
  return parent !== undefined && (indent > parent.indent || number?.startsWith(`${parent.number}.`) === true);
}

function statusIn(lines: string[]): string | undefined {
  const stated = lines.slice(0, 40).map((line) => /^(?:- )?status: *(.+)/i.exec(line.replaceAll('*', '').trim())?.[1]);
  return stated.findLast(Boolean);
}

/** Numbered headings where there are some, else the list under a heading such as "Steps". */
function stepsOf(sections: Section[], topics: Topic[], listed: ListLine[]): PlanItem[] {
  const stages = sections.filter(
    ({ title, line }) =>
      (STAGE.test(title) && topics[line] !== 'excluded') ||
      (topics[line] === 'steps' && /^\d+[.)] /.test(title) && topics[line - 1] === 'steps'),
  );
  if (stages.length > 0) return stages.map(({ title, line }) => ({ text: title, line, done: MARKED_DONE.test(title) }));
  return listed.filter(
    ({ isStep, topic }) => isStep && (topic === 'steps' || (topic === 'other' && sections.length <= 1)),
  );
}

/** An agent's todo list as a plan's text. */
export function todosAsPlan(todos: Todo[]): string {
  return todos
    .filter(({ status }) => status !== 'dropped')
    .map(({ text, status }) => `- [${status === 'done' ? 'x' : ' '}] ${text.replace(/\s+/g, ' ')}`)
    .join('\n');
}

function saysTheSame(first: string, second: string): boolean {
  const [one, other] = [termsOfItem(first), termsOfItem(second)];
  return first === second || Math.min(coverage(one, other), coverage(other, one)) >= 0.8;
}

/** The plan's open work in order, checked against the agent's todo list, and then that list's other open items. */
export function openWork(plan: Plan | null, todos: Todo[]): OpenItem[] {
  const matched = new Set<Todo>();
  // Where the plan cannot show progress and the todo list does, the list is the better record.
  const items = plan && (plan.hasCheckboxes || todos.length === 0) ? plan.items : [];
  const planned = items.flatMap(({ text, line, done, started, optional }, index): OpenItem[] => {
    const todo =
      index < MOST_COMPARED ? todos.find((candidate) => saysTheSame(candidate.text, text.slice(0, 400))) : undefined;
    if (todo) matched.add(todo);
    if (done || todo?.status === 'done' || todo?.status === 'dropped') return [];
    if (started) return [{ text, line, status: 'in-progress' }];
    if (optional && !todo) return [];
    return [{ text, line, status: todo?.status ?? (plan?.hasCheckboxes ? 'pending' : 'unknown') }];
  });
  const others = todos
    .filter((todo) => !matched.has(todo))
    .flatMap(({ text, status }) =>
      status === 'pending' || status === 'in-progress' ? [{ text, line: null, status }] : [],
    );
  return [...planned, ...others];
}

/**
 * GSD writes a plan in tags. They only look like XML: their text holds `<` and `&` unescaped, so no XML parser reads it.
 * Undefined for a text without a `<task>`, or the `<feature>` that a test-first plan has in its place.
 */
function readTaggedPlan(lines: string[]): TaggedPlan | undefined {
  const text = withoutComments(lines.join('\n'));
  const tasks = elementsOf(text, 'task');
  const work = tasks.length > 0 ? tasks : elementsOf(text, 'feature');
  if (work.length === 0) return undefined;
  return {
    title: firstLineOf(elementsOf(text, 'objective')[0]?.text ?? '') ?? null,
    tasks: work.map(({ text: body, line }, index) => ({
      text: nameOf(body) ?? `Task ${index + 1}`,
      line,
      done: false,
    })),
    criteria: ['verification', 'success_criteria'].flatMap((tag) => elementsOf(text, tag)).flatMap(criteriaIn),
  };
}

/** The lines keep their numbers. */
function withoutComments(text: string): string {
  return text.replace(/^[ \t]{0,8}<!--[^]*?(?:-->|(?![^]))/gm, (comment) => comment.replace(/[^\n]/g, ''));
}

/** The elements whose tag opens a line or follows another tag. One that is never closed ends where the next begins. */
function elementsOf(text: string, tag: string): Element[] {
  const opening = new RegExp(`(?<=(?:^|>)[ \\t]{0,12})<${tag}(?:\\s[^<>]{0,300})?>`, 'gm');
  const found = [...text.matchAll(opening)];
  let [line, counted] = [0, 0];
  return found.map((match, index) => {
    line += text.slice(counted, match.index).split('\n').length - 1;
    counted = match.index;
    const [body = ''] = text.slice(match.index + match[0].length, found[index + 1]?.index).split(`</${tag}>`, 1);
    return { text: body, line };
  });
}

function nameOf(task: string): string | undefined {
  const [own = ''] = task.split('<options>', 1);
  const names = NAMING_TAGS.flatMap(([tag, label]) => {
    const body = elementsOf(own, tag)[0]?.text ?? '';
    const name = tag === 'name' ? oneLine(body.slice(0, LONGEST_NAME)) : firstLineOf(body);
    return name ? [`${label}${name}`] : [];
  });
  return names[0];
}

function firstLineOf(text: string): string | undefined {
  return /\S.*/.exec(text)?.[0].slice(0, LONGEST_NAME).trim();
}

/** The items of its list, or each of its lines where it has none. */
function criteriaIn({ text, line }: Element): TaggedItem[] {
  const lines = text.split('\n').map((content, offset) => {
    const [marker = '', box] = /^(?:[-*+]|\d{1,3}[.)]) +(?:\[(.)\] *)?/.exec(content.trim()) ?? [];
    const item = { text: content.trim().slice(marker.length), line: line + offset, done: box === 'x' || box === 'X' };
    return { item, isListed: marker !== '' };
  });
  const hasList = lines.some(({ isListed }) => isListed);
  return lines.filter(({ item, isListed }) => item.text !== '' && isListed === hasList).map(({ item }) => item);
}
