// Why a session is in its state, in words for somebody who has read no manual.
import { capitalized, counted, withThousands } from '../base/text';
import { percent, type Cause } from './assess';
import type { SessionView } from './session-view';
import { brokenRule, countsAsDrift, type Signal } from './signal-kinds';

/** Causes of which the context figure tells. */
const OF_THE_FIGURE: Cause['kind'][] = ['context', 'near-compaction'];

/** What a warning sign is in a word or two, and in a sentence. Any other was reported, and goes by its label. */
const SIGNS: Record<string, { brief: string; says: (evidence: string) => string }> = {
  'failing-command': { brief: 'check failing', says: (evidence) => `the agent seemed stuck on a check: ${evidence}` },
  'edit-misses': { brief: 'edits failing', says: (evidence) => `the agent lost track of a file: ${evidence}` },
  frustration: { brief: 'frustration', says: (evidence) => `you sounded frustrated with the agent: "${evidence}"` },
};

/** The warning signs that count towards the state, the strong ones and then the latest first. */
export function warningSigns({ signals }: SessionView): Signal[] {
  const isStrong = ({ strength }: Signal): number => Number(strength === 'strong');
  return signals
    .filter(countsAsDrift)
    .reverse()
    .sort((one, other) => isStrong(other) - isStrong(one));
}

/** The leading cause in a word or two, unless the status line tells it already by its percentage or its canary. */
export function briefCause(view: SessionView): string | undefined {
  const { state, causes } = view.health;
  const [cause] = causes;
  if (!cause || state === 'limit') return undefined;
  const signs = warningSigns(view);
  const [sign] = signs;
  const ofSign = sign && (brokenRule(sign) ? 'rule broken' : SIGNS[sign.kind]?.brief);
  return {
    'strong-signal': ofSign ?? 'off track',
    signals: (signs.length === 1 && ofSign) || counted(signs.length, 'warning sign'),
    canary: undefined,
    context: undefined,
    compactions: counted(view.session.compactionCount, 'compaction'),
    'near-compaction': 'compacts soon',
    'figure-stopped': 'was filling up',
    'self-check': 'the agent says so',
    'tool-calls': 'many tool calls',
  }[cause.kind];
}

/** A sentence or two for each cause, the worst first. */
export function explainCauses(view: SessionView): string[] {
  const { causes, context } = view.health;
  const sentences = [...new Set(causes.flatMap((cause) => explainCause(cause, view)))];
  if (causes.length === 0 || context.ratio === null || causes.some(({ kind }) => OF_THE_FIGURE.includes(kind)))
    return sentences;
  return [...sentences, `Room is not the problem: its context is only ${percent(context.ratio)} full.`];
}

export function explainCause({ kind, level }: Cause, view: SessionView): string[] {
  const { session, health, agentName } = view;
  const { ratio, tokens, compactsAt, stoppedAt } = health.context;
  switch (kind) {
    case 'strong-signal':
    case 'signals':
      return warningSigns(view).map(explainSign);
    case 'canary':
      return [explainCanary(view)];
    case 'context':
      return [`${describeFill(ratio)}, and an agent gets less reliable as that fills up.`];
    case 'compactions':
      return [`${describeCompactions(view)} A summary leaves things out, and each further one loses more.`];
    case 'near-compaction':
      return [
        `It holds ${withThousands(tokens ?? 0)} tokens, and at about ${withThousands(compactsAt ?? 0)} ${agentName} will compact it: replace the conversation with a summary, which leaves things out.`,
      ];
    case 'figure-stopped':
      return [
        `Its context held ${withThousands(stoppedAt ?? 0)} tokens when ${agentName} stopped recording the figure, and has grown since.`,
      ];
    case 'self-check':
      return [
        `The agent itself reports "ctx ${level}": ${level === 'thin' ? 'it has to piece earlier decisions together' : 'early details are blurring'}.`,
      ];
    case 'tool-calls':
      return [
        `The agent has made ${counted(session.toolCallsSinceCompaction, 'tool call')}${session.compactionCount > 0 ? ' since the last compaction' : ''}, and each one adds to its context.${ratio === null ? ' How full that is cannot be told, so this count stands in for it.' : ''}`,
      ];
  }
}

export function nameSign(signal: Signal, { session }: SessionView): [label: string, detail: string] {
  const { id, kind, label, evidence } = signal;
  const broken = brokenRule(signal);
  if (broken) return [`Broken: ${broken.rule}`, broken.deed];
  if (kind === 'frustration') return [`You wrote: "${evidence}"`, label];
  // The command may begin with a long `cd`, so the check goes first while it is known.
  const [check] = session.detections.find((detection) => detection.id === id)?.awaits ?? [];
  if (kind === 'failing-command') return check ? [`Keeps failing: ${check}`, evidence] : [evidence, ''];
  const file = kind === 'edit-misses' && /, the last in (.+)/.exec(evidence)?.[1];
  return [file ? `Edits fail in ${file}` : capitalized(label), evidence];
}

export function explainSign(signal: Signal): string {
  const { turn, kind, label, evidence, source } = signal;
  const broken = brokenRule(signal);
  const reported = `${source === 'agent' ? 'the agent' : 'you'} reported a warning sign: ${label}${evidence && ` ("${evidence}")`}`;
  const what = broken
    ? `the agent broke your rule "${broken.rule}": it ${broken.deed}`
    : (SIGNS[kind]?.says(evidence) ?? reported);
  return asSentence(`In turn ${turn} ${what}`);
}

function explainCanary({ session: { canary } }: SessionView): string {
  const [verb, meaning] =
    canary.state === 'tripped'
      ? ['tripped', 'What else you told it early on may be gone too']
      : ['was missed', 'One slip can be chance'];
  return `As a test, the agent was asked to begin each reply with a line that says "${canary.name}". That canary ${verb} in turn ${canary.sinceTurn}: ${canary.reason}. ${meaning}.`;
}

export function describeFill(ratio: number | null): string {
  return ratio === null
    ? "It is not known how full its context (the agent's working memory) is"
    : `Its context (the agent's working memory) is ${percent(ratio)} full`;
}

export function describeCompactions({
  session: { compactionCount: count, compactions },
  agentName,
}: SessionView): string {
  const times = ['once', 'twice'][count - 1] ?? `${count} times`;
  const when = `${count > 1 ? 'last ' : ''}in turn ${compactions.at(-1)?.turn}`;
  return `It has been compacted ${times}, ${when}: ${agentName} replaced the conversation with a summary to make room.`;
}

export function asSentence(text: string): string {
  return `${capitalized(text)}${/[.!?…]"?$/.test(text) ? '' : '.'}`;
}
