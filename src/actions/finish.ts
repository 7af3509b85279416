// Whether a session's work is ready for review.
import { finishSession, type FinishReport } from '../handoff/finish';
import { defineAction, isInEditor } from './action';
import { SESSION } from './input';
import { block, reportText, type Report } from './report';

const NOT_READY = 'Not ready for review';

export const FINISH = defineAction({
  name: 'finish',
  summary: 'List open work and failed or stale checks; exit 0 when the work is ready for review',
  input: SESSION,
  tool: {
    name: 'surf_finish',
    title: 'Is the Work Finished?',
    description: 'List open work and failed or stale checks, or confirm that the work is ready for review.',
  },
  chat: { name: 'finish', description: 'List open plan items, and tests that failed or are out of date' },
  editor: { command: 'finishSession', title: 'Is the Work Finished?' },
  async run(_input, context) {
    const isFromInside = context.surface === 'tool' || context.surface === 'chat';
    const data = await finishSession(await context.session(), isFromInside);
    return { data, report: finishReport(data, isInEditor(context)), exitCode: data.ready ? 0 : 1 };
  },
});

export function finishReport(
  { ready, openItems, staleChecks, obstacles, caveats }: FinishReport,
  isPlain = false,
): Report {
  if (ready)
    return {
      headline: `The work is ready for review${caveats.length > 0 ? `, though ${caveats.join(' and ')}` : ''}.`,
    };
  const checks = (haveFailed: boolean): string[] =>
    staleChecks
      .filter(({ failed }) => failed === haveFailed)
      .map(
        ({ command, turn, why }) => `${command}: ${turn === 0 ? 'before the handoff' : `in turn ${turn}`} it ${why}`,
      );
  const blocks = [
    ...block.list('Open plan items', openItems, Infinity),
    ...block.list(isPlain ? 'Tests and builds that failed' : 'Failed checks', checks(true)),
    ...block.list(isPlain ? 'Tests and builds to run again' : 'Stale checks', checks(false)),
    ...block.list(openItems.length + staleChecks.length > 0 ? 'Also' : NOT_READY, [...obstacles, ...caveats]),
  ];
  const copy = reportText({ headline: 'Context Surf: the work is not finished. See to what is left.', blocks });
  const offers = block.offers(
    { title: 'Copy the List for the Agent', copy },
    { title: 'Hand the rest on', slash: 'handoff' },
  );
  return { title: NOT_READY, blocks: [...blocks, ...offers] };
}
