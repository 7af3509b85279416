// The one way to ask a model, whichever it is: redacted, within limits, with progress, and open to cancelling.
import { SurfError } from '../base/errors';
import { loadSettings } from '../base/settings';
import { counted, withThousands } from '../base/text';
import { SECOND } from '../base/time';
import { redactThoroughly } from '../secrets/second-pass';
import { LONGEST_ANSWER } from './limits';

/** An agent's program, or a language model of the editor. */
export interface Model {
  name: string;
  /** Who gets the text, as the user is told. */
  recipient: string;
  /** In UTF-8 bytes. */
  longestPrompt: number;
  /** One request with no history. It stops, and leaves nothing running, at the signal or past `LONGEST_ANSWER`. */
  send(prompt: string, signal: AbortSignal): Promise<string>;
}

export interface Watch {
  signal?: AbortSignal;
  progress(text: string): void;
}

export class CancelledError extends SurfError {
  constructor() {
    super('The review was cancelled.');
  }
}

/** A foreseen failure, after which the work goes on without the model. Cancelling is none. */
export function isFailure(error: unknown): error is SurfError {
  return error instanceof SurfError && !(error instanceof CancelledError);
}

/** Gives an answer that is neither empty nor huge, or throws the cause. `subject` is what the model is reading. */
export async function ask(model: Model, prompt: string, subject: string, { signal, progress }: Watch): Promise<string> {
  const text = await redactThoroughly(prompt);
  const patience = loadSettings().settings['review.timeoutSeconds'];
  // Not `AbortSignal.timeout`: inside `any`, Node 20 collects it as garbage, and it never fires.
  const late = new AbortController();
  const deadline = setTimeout(() => late.abort(), patience * SECOND);
  const stop = AbortSignal.any([late.signal, ...(signal ? [signal] : [])]);
  let seconds = 0;
  const show = (): void => progress(`${model.name} is reading ${subject}${seconds > 0 ? ` (${seconds} s)` : ''}…`);
  const ticking = setInterval(() => (++seconds < 10 || seconds % 10 === 0) && show(), SECOND);
  try {
    stop.throwIfAborted();
    show();
    const answer = await model.send(text, stop);
    stop.throwIfAborted();
    if (answer.length > LONGEST_ANSWER)
      throw new SurfError(
        `${model.name} was stopped, as its answer passed ${withThousands(LONGEST_ANSWER)} characters.`,
      );
    if (answer.trim() === '') throw new SurfError(`${model.name} gave an empty answer.`);
    return answer;
  } catch (error) {
    if (signal?.aborted) throw new CancelledError();
    if (!stop.aborted) throw error;
    throw new SurfError(
      `${model.name} gave no answer within ${counted(patience, 'second')}, and was stopped. The limit is contextSurf.review.timeoutSeconds.`,
    );
  } finally {
    clearTimeout(deadline);
    clearInterval(ticking);
  }
}
