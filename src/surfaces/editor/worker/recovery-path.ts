// A recovery as the numbered path on a session's page. Making it changes nothing.
import { recordEvent, recoveryEvents } from '../../../anchor/drift';
import { listed, reanchorMessage } from '../../../anchor/messages';
import { readAnchor } from '../../../anchor/read-anchor';
import { correctionsMessage, parseReview, recoveryOf, wasBriefed, type Recovery } from '../../../anchor/recovery';
import { HAND_OFF, RECOVER, type Advice } from '../../../health/advice';
import { PATH_STEPS } from '../../../health/recovery';
import type { SessionView } from '../../../health/session-view';
import { brokenRule, type Signal } from '../../../health/signal-kinds';
import type { Button, Path, Step } from '../../webview/session/messages';

/** What a button of the path asks the editor to do. */
export type Move = 'copy' | 'resolved' | 'failed' | 'goal-changed' | 'ask-model' | 'paste' | 'next-action';

/** Makes a button that runs `contextSurf.<command>` with the session's key and these arguments. */
export type MakeButton = (title: string, command: string, ...args: string[]) => Button;

type Task = Pick<Step, 'text' | 'buttons'> & Partial<Step>;

const START_AFRESH = 'start a fresh session with a handoff: a note of your task, your rules and the work so far.';
const FIXED = 'It Is Fixed';
const LATEST_ACTIONS = 8;
const PASTE = "Paste it into the agent's chat, and send it.";

/** Null when there is nothing to mend, and nothing has just been mended. `action` is the advised one. */
export function pathOf(view: SessionView, action: Advice['action'], button: MakeButton): Path | null {
  if (view.continuedIn !== undefined) return null;
  const recovery = recoveryOf(view);
  const leads = action?.command === RECOVER.command;
  const steps = stepsOf(recovery, view, button);
  if (steps.length === 0) return mendedPath(view, button);
  const handOff = {
    text: `If the agent keeps going wrong, ${START_AFRESH}`,
    buttons: [button(HAND_OFF.title, HAND_OFF.command)],
  };
  const isSerious = leads && recovery.signals.some(({ strength }) => strength === 'strong');
  return {
    title: leads ? 'Get back on track' : 'To stay in this session, get it back on track',
    leads,
    isFolded: !leads,
    signs: recovery.signals.map(({ id, turn, label, evidence }) => ({
      text: '',
      note: `Warning sign in turn ${turn}: ${evidence || label}`,
      buttons: [button('False Alarm', 'dismissSignal', id)],
    })),
    steps: isSerious ? [...steps, now('Hand off', handOff)] : steps,
  };
}

function stepsOf(recovery: Recovery, view: SessionView, button: MakeButton): Step[] {
  const { step, signals } = recovery;
  const move = (title: string, name: Move): Button => button(title, 'recovery.move', name);
  const remind = (more = ''): Task => ({
    text: ['Copy a reminder of your task, plan and rules.', PASTE, more].filter(Boolean).join(' '),
    message: messageToCopy(view, recovery),
    buttons: [move('Copy the Reminder', 'copy')],
  });
  const strong = signals.filter(({ strength }) => strength === 'strong');
  if (strong.length > 0) {
    const close = ({ id, turn }: Signal): Button =>
      button(strong.length > 1 ? `Turn ${turn} Is Fixed` : FIXED, 'dismissSignal', id);
    const text = 'Have the agent undo what it did wrong. Then say so here, which closes the warning.';
    const breach = strong.some(brokenRule) ? 'It names the broken rule, and asks for that to be put right.' : '';
    return [now('Remind the agent', remind(breach)), now('Have it fixed', { text, buttons: strong.map(close) })];
  }
  if (step === 'canary') {
    const text = 'This starts the test again, so that you hear of it if the agent forgets once more.';
    const install = button('Reinstall Canary', 'installCanary');
    return [now('Remind the agent', remind()), now('Reinstall the canary', { text, buttons: [install] })];
  }
  if (step === 'remedy') {
    const text = `Copy a short instruction that deals with it. ${PASTE}`;
    const check = { text: "Read the agent's next reply.", buttons: [move(FIXED, 'resolved')] };
    const tell = recovery.message === null ? remind() : { ...remind(), text };
    return [now('Tell the agent', tell), now('See whether it worked', check)];
  }
  if (step === 're-anchor') return pathAt(0, remind('An agent that stumbles has often lost sight of its task.'));
  if (step === 'cold-review' && !wasBriefed(view))
    return pathAt(0, {
      text: `The reminder has been copied. ${PASTE} It worked if the agent restates your task rightly and gets on with it.`,
      message: messageToCopy(view, recovery),
      buttons: [move('Yes, It Worked', 'resolved'), move('No, It Did Not Work', 'failed'), move('Copy Again', 'copy')],
    });
  if (step === 'cold-review')
    return pathAt(1, {
      text: 'A model that has not seen this session reads your task and the latest actions, and says whether they still fit. You choose the model, and secrets are removed.',
      message: recovery.message,
      buttons: [move('Ask a Model', 'ask-model'), move('Skip This Step', 'failed'), move(FIXED, 'resolved')],
      byHand: [
        move('Copy the Question', 'copy'),
        move('Paste the Answer', 'paste'),
        move("Add the Agent's Next Step to It", 'next-action'),
      ],
    });
  if (step === 'ask-user')
    return pathAt(2, {
      text: 'Read both lists. If the agent has left the plan, tell it so in its chat, and then say here how that went.',
      lists: [
        { title: 'The second opinion', items: correctionsIn(view)?.corrections.split('\n').filter(Boolean) ?? [] },
        { title: 'Planned', items: recovery.sideBySide?.planned ?? [] },
        {
          title: 'Done lately, the latest first',
          items: recovery.sideBySide?.actual.slice(-LATEST_ACTIONS).reverse() ?? [],
        },
      ].filter(({ items }) => items.length > 0),
      buttons: [
        move(FIXED, 'resolved'),
        move('It Is Still Wrong', 'failed'),
        move('The Goal Has Changed', 'goal-changed'),
      ],
    });
  if (step !== 'exit') return [];
  return pathAt(3, {
    text: `This session cannot be fixed, as ${recovery.why}. So ${START_AFRESH}`,
    buttons: [button(HAND_OFF.title, HAND_OFF.command), button('Only Write the Handoff', 'writeHandoff')],
  });
}

function now(title: string, task: Task): Step {
  return { title, status: 'now', lists: [], message: null, byHand: [], ...task };
}

/** The four steps, of which each is needed only if the one before did not help. */
function pathAt(current: number, task: Task): Step[] {
  return Object.values(PATH_STEPS).map((title, index) =>
    now(title, index === current ? task : { status: index < current ? 'done' : 'later', text: '', buttons: [] }),
  );
}

/** The path's end. It stays until the turn after the one in which the recovery ended. */
function mendedPath(view: SessionView, button: MakeButton): Path | null {
  const last = recoveryEvents(view).at(-1);
  if (!last || last.turn < view.session.turns - 1) return null;
  const message = last.turn === view.session.turns ? messageToCopy(view) : null;
  const task = {
    text: `The second opinion has some small corrections for the agent. Copy them. ${PASTE}`,
    message,
    buttons: [button('Copy the Corrections', 'recovery.move', 'copy')],
  };
  const steps = message === null ? [] : [now('Pass the corrections on', task)];
  const why = last.event === 'closed' ? 'The warning is closed.' : 'What caused the warning is over.';
  const signs = [{ text: '', note: `${why} You will hear of it if the trouble comes back.`, buttons: [] }];
  return { title: 'Back on track', leads: false, isFolded: false, signs, steps };
}

/** What the second opinion said, if that is the last thing that happened. */
function correctionsIn(view: SessionView): { corrections: string; message: string | null } | undefined {
  const events = recoveryEvents(view);
  const latest = events.at(events.at(-1)?.event === 'closed' ? -2 : -1);
  const review = latest?.event === 'reviewed' ? parseReview(latest.detail ?? '') : undefined;
  return review?.verdict ? { ...review, message: correctionsMessage(review.verdict, review.corrections) } : undefined;
}

/** The text that the path's Copy button stands for now. */
function messageToCopy(view: SessionView, { step, signals, message } = recoveryOf(view)): string | null {
  if (signals.length === 0) return correctionsIn(view)?.message ?? null;
  const hasOwn = step === 'remedy' || (step === 'cold-review' && wasBriefed(view));
  const breaches = signals.filter(brokenRule).map(({ evidence }) => `You ${evidence}.`);
  const reminder = (): string[] => [
    reanchorMessage(readAnchor(view)),
    ...listed('Say how you will put this right', breaches),
  ];
  return (hasOwn ? message : null) ?? reminder().join('\n\n');
}

/** Gives that text. Copying the first reminder is what starts a recovery. */
export function takeMessage(view: SessionView): { message: string | null; isQuestion: boolean } {
  const recovery = recoveryOf(view);
  if (recovery.step === 're-anchor') recordEvent(view, 're-anchored');
  return { message: messageToCopy(view, recovery), isQuestion: recovery.step === 'cold-review' && wasBriefed(view) };
}
