import { oneLine } from '../base/text';

// GSD writes a plan in tags. They only look like XML: their text holds `<` and `&` unescaped, so no XML parser reads it.

interface Item {
  text: string;
  /** From 0. */
  line: number;
  done: boolean;
}

export interface TaggedPlan {
  title: string | null;
  tasks: Item[];
  /** Its `<verification>` and `<success_criteria>`. Their checkboxes are never ticked, and are not the work. */
  criteria: Item[];
}

interface Element {
  text: string;
  /** Where its opening tag stands, from 0. */
  line: number;
}

const LONGEST_NAME = 300;
/** A task's name, or what stands for it in a checkpoint. The `<name>` of a decision's option is not the task's. */
const NAMING_TAGS: [tag: string, label: string][] = [
  ['name', ''],
  ['decision', 'Decide: '],
  ['what-built', 'Have the user verify: '],
  ['action', ''],
];

/** Undefined for a text without a `<task>`, or the `<feature>` that a test-first plan has in its place. */
export function readTaggedPlan(lines: string[]): TaggedPlan | undefined {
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
function criteriaIn({ text, line }: Element): Item[] {
  const lines = text.split('\n').map((content, offset) => {
    const [marker = '', box] = /^(?:[-*+]|\d{1,3}[.)]) +(?:\[(.)\] *)?/.exec(content.trim()) ?? [];
    const item = { text: content.trim().slice(marker.length), line: line + offset, done: box === 'x' || box === 'X' };
    return { item, isListed: marker !== '' };
  });
  const hasList = lines.some(({ isListed }) => isListed);
  return lines.filter(({ item, isListed }) => item.text !== '' && isListed === hasList).map(({ item }) => item);
}
