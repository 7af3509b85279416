// Which model a run asks, and what the user is told before the first text is sent to it.
import { agentById, connectionFor } from '../agents/list';
import { SurfError } from '../base/errors';
import { claimantOf, claimOnce, type JournalId } from '../base/journal';
import { loadSettings } from '../base/settings';
import type { SessionView } from '../health/session-view';
import { agentModel, CALLABLE } from '../model/cold-call';
import type { Model } from '../model/model';
import { missingProgram, programOf } from '../transfer/clients';
import type { Context } from './action';
import { alternatives, field } from './input';

const IDS = CALLABLE.map(({ id }) => id);
/** The value of `review.agent` that means the editor's language model. */
const EDITOR = 'editor';
const TOLD: JournalId = { scope: 'agents', key: 'models' };

export const REVIEWER = {
  reviewer: field.choice('AGENT', `Who reviews, if not the session's own agent: ${alternatives(IDS)}`, IDS),
};

/** What each kind of review sends. */
const SENT = {
  handoff: "this session's prompts, replies and commands",
  recovery: "this session's task, plan, rules, latest commands and the end of its last reply",
};

export function reviewsByItself(): boolean {
  return loadSettings().settings['review.automatic'];
}

/** The named agent, else the setting's, else the session's own. Another is never taken unless the user picks it. */
export async function chooseModel(context: Context, view: SessionView, named?: string): Promise<Model> {
  const set = named ?? loadSettings().settings['review.agent'];
  if (set && set !== EDITOR && !IDS.includes(set))
    throw new SurfError(
      `contextSurf.review.agent is "${set}", and must be ${alternatives([...IDS, EDITOR])}, or empty.`,
    );
  if (IDS.includes(set)) return installed(set, context);
  const own = connectionFor(view.agent)?.agent ?? view.agent;
  if (!context.editor) return installed(own, context);
  const agents = CALLABLE.filter(({ id }) => set !== EDITOR && programOf(id)).map(({ id, name }) => ({ id, name }));
  const isEditors = set === EDITOR || agentById(view.agent)?.launch?.chat === true;
  const choice = await context.editor.chooseModel(agents, isEditors ? null : own);
  return typeof choice === 'string' ? installed(choice, context) : choice;
}

function installed(id: string, { surface }: Context): Model {
  const agent = CALLABLE.find((each) => each.id === id);
  if (!agent) throw new SurfError(`This session's agent cannot be called. Name another in contextSurf.review.agent.`);
  const model = agentModel(agent);
  if (model) return model;
  const others = surface === 'cli' ? IDS.filter((each) => programOf(each)) : [];
  const wayOut = others.length > 0 ? ` To ask another, add --reviewer ${alternatives(others)}.` : '';
  throw new SurfError(missingProgram(id) + wayOut);
}

export function describeSending(model: Model, kind: keyof typeof SENT): string {
  return `This sends ${SENT[kind]}, with secrets removed, to ${model.recipient}. It counts toward your usage there.`;
}

/** For a review that the user has asked for, or set. The first time it says what goes to whom, and asks unless it is set. */
export async function mayAsk(context: Context, model: Model, kind: keyof typeof SENT): Promise<boolean> {
  const name = `${kind} ${model.name}`;
  if (claimantOf(TOLD, name) !== undefined) return true;
  const notice = describeSending(model, kind);
  if (!context.consent || reviewsByItself()) context.warn(notice);
  else if (!(await context.consent(`Ask ${model.name}?`, notice))) return false;
  claimOnce(TOLD, name);
  return true;
}
