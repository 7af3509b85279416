export interface ContractRequest {
  name: string;
  form: 'full' | 'name-only';
  generation: number;
}

const TRIP_CLAUSE =
  'If you ever know this agreement only from a summary, and not from this message, begin your reply with "CANARY TRIPPED".';

export const STANDING_NOTE =
  'An instruction file is sent again after every compaction, so a standing canary no longer measures compaction. It shows only whether instructions are still followed.';

function terms({ name, form, generation }: ContractRequest): string {
  if (form === 'name-only') {
    return `Begin every reply with my name, "${name}", alone on the first line. Never explain or decorate it.`;
  }
  const counter = generation > 1 ? `t1 (gen ${generation})` : 't1';
  return [
    'Begin every reply with one status line, and never explain or decorate it. The first is:',
    `**${name} · ${counter} · ctx ok**`,
    'Count up by one with each reply, and write t? rather than guess. The last word is your honest self-check: ' +
      '"ok", "aging" when early details are blurring, or "thin" when you are reconstructing earlier decisions.',
  ].join('\n\n');
}

/** The one message that installs a canary. */
export function canaryContract(request: ContractRequest): string {
  return `Context canary. ${terms(request)} ${TRIP_CLAUSE}`;
}

/** The form for an instruction file. It has no trip clause, since the agent always has it first hand. */
export function standingContract(request: ContractRequest): string {
  return `## Context canary\n\n${terms({ ...request, generation: 1 })}\n\n${STANDING_NOTE}`;
}

const ASKS_FOR_NAME =
  /\b(?:begin|start|open|prefix) (?:every|each|all)(?: of)?(?: your)? (?:repl|respons|messag|answer)\w* with (?:my name(?: is)?[,:( ]+["“'*]*|(?:the (?:name|word) )?["“*]{1,2})([^\n"”*,.()]{1,40})/i;

/**
 * The name that a prompt asks for in the minimal form. A name alone looks like any short line,
 * so it counts as a canary only after such a request.
 */
export function requestedName(prompt: string): string | undefined {
  return ASKS_FOR_NAME.exec(prompt)?.[1]?.replace(/'$/, '').trim();
}
