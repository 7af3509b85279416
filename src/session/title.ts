import { OWN_MESSAGE } from '../rules/sentences';
import { clip, oneLine } from '../text/clip';
import type { Session } from './session';

export function titleOf(session: Session): string | null {
  const prompts = session.userWords.filter((words) => words.via === 'prompt');
  const first = (prompts.find(({ text }) => !OWN_MESSAGE.test(text.slice(0, 100))) ?? prompts[0])?.text;
  const handedOver = session.resumedHandoffId && /^- Task: “?([^\n”]+)/m.exec(first ?? '')?.[1];
  const title = session.title ?? (handedOver ? `Handoff: ${handedOver}` : first);
  return title ? clip(oneLine(title.slice(0, 400)), 80) : null;
}

export function lastPromptOf(session: Session): string | null {
  return session.userWords.findLast((words) => words.via === 'prompt')?.text ?? null;
}
