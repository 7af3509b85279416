import { saysTheSame } from '../rules/terms';
import type { Todo } from '../record/events';
import { readFrontMatter } from '../text/front-matter';
import { asString } from '../text/json';
import { fencedLines, readSections, type Section } from '../text/sections';

export interface PlanItem {
  text: string;
  /** From 1. */
  line: number;
  done: boolean;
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

const TOPICS: [Topic, RegExp][] = [
  ['questions', /^(?:open |unresolved |outstanding |remaining )?questions\b|^open decisions/],
  ['criteria', /^(?:success|acceptance|exit) criteria|^definition of done|^done when/],
  ['excluded', /^(?:non goals|out of scope|not in scope|deferred|future (?:work|ideas)|alternatives|rejected)\b/],
  [
    'steps',
    /\b(?:checklist|steps|tasks|todos?|milestones)$|^(?:implementation|plan|implementation (?:plan|order)|(?:proposed )?changes|fix(?:es)?)$/,
  ],
];
const ITEM = /^( *)(?:([-*+])|\d{1,3}[.)])[ \t]*(?:\[([ xX~/-]?)\](?!\()[ \t]*)?(\S.*)/;
const STAGE = /^[*_]{0,2}(?:phase|step|wave|stage|task|milestone|slice) \d/i;
const MARKED_DONE = /✅|✔|^~~|\bDONE\b|[([](?:[Dd]one|[Cc]ompleted?)[)\]]/;
const FINISHED = /^(?:completed?|done|shipped|implemented|finished)\b/i;

interface ListLine extends PlanItem {
  topic: Topic;
  isBox: boolean;
  isStep: boolean;
}

export function parsePlan(text: string): Plan {
  const { data, body, bodyLine } = readFrontMatter(text.replaceAll('\u00a0', ' '));
  const lines = body.split('\n');
  const sections = readSections(body);
  const topics = topicsOfLines(sections, lines.length);
  const listed = listLines(lines, sections, topics, fencedLines(body));
  const about = (topic: Topic): ListLine[] => listed.filter((item) => item.topic === topic);
  const boxes = listed.filter(({ isBox, topic }) => isBox && (topic === 'steps' || topic === 'other'));
  const isFinished = FINISHED.test(asString(data.status) ?? statusIn(lines) ?? '');
  const steps = (): PlanItem[] =>
    stepsOf(sections, topics, listed).map((step) => ({ ...step, done: step.done || isFinished }));
  const placed = (items: PlanItem[]): PlanItem[] =>
    items.map(({ text, line, done }) => ({ text, line: line + bodyLine + 1, done }));
  return {
    title: sections[0]?.title ?? asString(data.title) ?? null,
    items: placed(boxes.length > 0 ? boxes : steps()),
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
  lines.forEach((raw, line) => {
    const content = raw.replaceAll('\t', '  ').trimEnd();
    const heading = headings.get(line);
    if (heading !== undefined) underSteps = topicOf(heading) === 'steps';
    const isMarkup = fenced.has(line) || /^ *(?:\*\*|--|\*[^ [][^*]*\*|\d+\.\d)/.test(content);
    const [, indent, bullet, box, text] = (isMarkup ? null : ITEM.exec(content)) ?? [];
    if (text !== undefined) {
      const done = box === undefined ? MARKED_DONE.test(text) : /[xX-]/.test(box) || text.startsWith('~~');
      const topic = topics[line] ?? 'other';
      open = {
        text,
        line,
        done,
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

export interface OpenItem {
  text: string;
  /** Its line in the plan; null for an item of the agent's todo list. */
  line: number | null;
  /** `unknown` for a step of a plan without checkboxes. */
  status: 'pending' | 'in-progress' | 'unknown';
}

const MOST_COMPARED = 200;

/** The plan's open work in order, checked against the agent's todo list, and then that list's other open items. */
export function openWork(plan: Plan | null, todos: Todo[]): OpenItem[] {
  const matched = new Set<Todo>();
  // Where the plan cannot show progress and the todo list does, the list is the better record.
  const items = plan && (plan.hasCheckboxes || todos.length === 0) ? plan.items : [];
  const planned = items.flatMap(({ text, line, done }, index): OpenItem[] => {
    const todo =
      index < MOST_COMPARED ? todos.find((candidate) => saysTheSame(candidate.text, text.slice(0, 400))) : undefined;
    if (todo) matched.add(todo);
    if (done || todo?.status === 'done' || todo?.status === 'dropped') return [];
    return [{ text, line, status: todo?.status ?? (plan?.hasCheckboxes ? 'pending' : 'unknown') }];
  });
  const others = todos
    .filter((todo) => !matched.has(todo))
    .flatMap(({ text, status }) =>
      status === 'pending' || status === 'in-progress' ? [{ text, line: null, status }] : [],
    );
  return [...planned, ...others];
}
