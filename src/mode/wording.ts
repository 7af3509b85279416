// What Context Mode says about itself, to the user and to agents.
import type { HookDialect } from '../agents/hook-dialect';
import { counted } from '../base/text';

/** An agent whose hooks are installed. */
export interface HookedAgent {
  name: string;
  replacesOutput: HookDialect['replacesOutput'];
  /** Only a run shows that the user has approved the hooks. */
  hasRun: boolean;
}

export const PURPOSE = [
  "Context Mode makes a session last longer, and lets its work survive /clear or a crash. It keeps a log of the tasks and edited files in the workspace's .context-surfing folder, which git ignores.",
  'A connected agent is given that log when it starts over. Where the agent allows it, long test and build output is cut down to its failures and totals. You can turn it off at any time.',
].join('\n\n');

const SURF_RUN =
  'Run tests, builds, linters and installs as `surf run -- COMMAND`. It prints the failures and totals, keeps the exit code, ' +
  'and names a file with the full output. Never use it for a command that was denied.';

/** For `CLAUDE.md` or `AGENTS.md`. */
export const INSTRUCTION_BLOCK = [
  '## Context Mode',
  '',
  'Context Mode applies to every session in this project, wherever the `surf` command is installed.',
  '',
  `- ${SURF_RUN}`,
  '- After a clear, a compaction or a crash, run `surf resume` unless you were given its text, and carry on with the open tasks.',
  '- Keep your task list current. Do not write the session log yourself: `surf log` rewrites it from the transcript.',
].join('\n');

/** What a session is told where hooks cannot condense everything. `program` is how it can start `surf`. */
export function surfRunHint(replacesOutput: HookedAgent['replacesOutput'], program: string): string | undefined {
  if (replacesOutput === 'always') return undefined;
  const gap = replacesOutput === 'never' ? 'command output' : 'the output of a failing command';
  return `Context Mode is on, but hooks cannot condense ${gap} here. ${SURF_RUN.replace('surf', () => program)}`;
}

/** The two lines that say what is connected. */
export function connectionLines(agents: HookedAgent[]): string[] {
  const list = (chosen: HookedAgent[], detail = (_agent: HookedAgent): string => ''): string => {
    const names = (hasRun: boolean): string =>
      chosen
        .filter((agent) => agent.hasRun === hasRun)
        .map((agent) => agent.name + detail(agent))
        .join(', ');
    const [running, waiting] = [names(true), names(false)];
    const parts = [
      running && `connected for ${running}`,
      waiting && `installed for ${waiting}, but no hook has run yet`,
    ];
    return parts.filter(Boolean).join('; ');
  };
  const replacing = agents.filter(({ replacesOutput }) => replacesOutput !== 'never');
  const filtering = list(replacing, ({ replacesOutput }) =>
    replacesOutput === 'always' ? '' : ' (successful commands only)',
  );
  const cause = agents.length > 0 ? 'no connected agent lets a hook replace output' : 'no agent has hooks';
  return [
    `Output filtering: ${filtering ? `${filtering}. Elsewhere, use` : `not connected, as ${cause}. Use`} surf run -- COMMAND.`,
    `Auto-resume: ${list(agents) || 'not connected. Connect an agent with surf install AGENT, or use surf resume'}.`,
  ];
}

/** `940 bytes`, `12.3 KB`, `4.1 MB`. */
export function describeBytes(bytes: number): string {
  if (bytes < 1000) return counted(bytes, 'byte');
  return bytes < 999_950 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
