import { readOutline } from '../../handoff/outline';
import { parseHandoff } from '../../handoff/parse';
import { applyTightening, tighteningPrompt } from '../../handoff/tighten';
import { replaceFile } from '../../storage/write-file';
import { SurfError } from '../../text/errors';
import { fingerprint } from '../../text/fingerprint';
import { readHandoffText } from '../../workspace/handoff-folder';
import { sealHandoff } from './draft';
import { loadHandoff } from './load';

export interface TighteningRequest {
  file: string;
  /** What to send to a language model. */
  prompt: string;
  /** Of the file as it was, so that an edit made meanwhile is not lost. */
  revision: string;
}

export function prepareTightening(file: string): TighteningRequest {
  const revision = fingerprint(readHandoffText(file));
  const { validation, parts } = loadHandoff(file);
  const isOurs = validation.kind === 'file' && !validation.errors.some(({ code }) => code === 'front-matter');
  if (!isOurs) throw new SurfError(`${file} is not a handoff file of Context Surf with its front matter intact.`);
  const prompt = tighteningPrompt(parts);
  if (prompt === undefined) throw new SurfError("The agent's part of this handoff holds nothing to tighten.");
  return { file, prompt, revision };
}

/** Rewrites the file with the model's answer, and gives the number of entries tightened. On any error the file stands. */
export async function finishTightening({ file, revision }: TighteningRequest, answer: string): Promise<number> {
  const requireUnchanged = (): string => {
    const text = readHandoffText(file);
    if (fingerprint(text) === revision) return text;
    throw new SurfError('The handoff changed while the model was working, so it stands as it is.');
  };
  const { facts, parts } = parseHandoff(readOutline(requireUnchanged()));
  const result = applyTightening(parts, answer);
  const { text } = await sealHandoff({ facts, parts: result.parts });
  requireUnchanged();
  replaceFile(file, text, { mode: 0o600 });
  return result.tightened;
}
