import { workspaceInsights } from '../../../actions/insights';
import { counted, withThousands } from '../../../base/text';
import type { Insights, Tally } from '../../../timeline/insights';
import { describeScan, ENDINGS, figuresOf, talliesOf } from '../../../timeline/wording';
import { warn, type Call } from '../call';
import { rewriteLine } from '../rewrite-line';
import { rootOf } from '../session-choice';

const MOST_ROWS = 10;

/** Ctrl+C needs no handler: the scan writes only its cache, and that in whole files. */
export async function runInsights(call: Call): Promise<void> {
  const root = rootOf();
  const draw = (done: number, total: number): void => {
    rewriteLine(`${describeScan(done, total)} Ctrl+C cancels.`);
  };
  const { isTTY } = process.stderr;
  const insights = await workspaceInsights([root], { onProgress: isTTY ? draw : undefined });
  if (isTTY) rewriteLine();
  for (const problem of insights.problems) warn(problem);
  call.answer(insights, describeInsights(insights, root));
}

function describeInsights(insights: Insights, root: string): string {
  const { sessions, handoffs } = insights;
  const endings = ENDINGS.map(({ ending, label }) => ({ name: label, count: sessions[ending] }));
  const figures = figuresOf(insights).map(({ label, figure, detail }) => `${label}: ${figure} (${detail})`);
  return [
    table(
      `${counted(sessions.total, 'session')} in ${root}`,
      endings.filter(({ count }) => count > 0),
    ),
    figures.join('\n'),
    ...(handoffs.recorded > 0 ? talliesOf(insights).map(({ title, rows }) => table(title, rows)) : []),
  ].join('\n\n');
}

function table(title: string, rows: Tally): string {
  const lines = rows.slice(0, MOST_ROWS).map(({ name, count }) => `${withThousands(count).padStart(7)}  ${name}`);
  const rest = rows.length > MOST_ROWS ? [`         and ${rows.length - MOST_ROWS} more, which --json lists`] : [];
  return [title, ...(rows.length > 0 ? lines : ['         none']), ...rest].join('\n');
}
