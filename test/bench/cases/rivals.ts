import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isolation } from '../../editor/harness/launch';
import { testCache } from '../../support/test-cache';
import { MB, writeTranscript } from '../inputs/transcript';
import { forgetReadings, race, surf, timeNode } from '../measure';
import { dependencies } from '../rivals/package.json';
import { ratioRow } from '../table';

const RIVALS = {
  ccusage: { args: ['ccusage/src/cli.js', 'statusline', '--offline'], expect: /\d%/ },
  ccstatusline: { args: ['ccstatusline/dist/ccstatusline.js'], expect: /Ctx\S*:\s*\S*\d/ },
};

/** The folder appears whole or not at all. */
function installRivals() {
  const folder = testCache(`rivals-${Object.values(dependencies).join('-')}`);
  if (existsSync(folder)) return folder;
  const draft = mkdtempSync(testCache('rivals-draft-'));
  try {
    cpSync(join(__dirname, '../rivals'), draft, { recursive: true });
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', draft], {
      stdio: 'pipe',
    });
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** The work that they share with us: the context figure of one Claude Code session. */
export function rivals(box) {
  const before = isolation();
  if (before.length === 0) return [{ work: 'ccusage and ccstatusline', measured: 'not run: needs `unshare`' }];
  const modules = join(installRivals(), 'node_modules');
  const session = writeTranscript(box, 100 * MB);
  const scratch = { ...box, env: { ...box.env, TMPDIR: box.base } };
  const input = JSON.stringify({
    session_id: session.id,
    transcript_path: session.file,
    cwd: box.root,
    model: { id: 'claude-opus-4-6', display_name: 'Opus 4.6' },
    workspace: { current_dir: box.root, project_dir: box.root },
  });
  const timeRival = ({ args: [program, ...args], expect }) =>
    timeNode(scratch, [join(modules, program), ...args], { input, expect, before });
  const status = () => timeNode(box, surf('status', '--transcript', session.file), { expect: /\d%/, before });

  race(8, { status });
  const times = race(3, {
    cold: () => (forgetReadings(box), status()),
    warm: () => (session.call(), status()),
    ...Object.fromEntries(Object.entries(RIVALS).map(([name, rival]) => [name, () => timeRival(rival)])),
  });
  return Object.keys(RIVALS).flatMap((name) => {
    const baseline = [`${name} ${dependencies[name]}`, times[name].ms];
    return [
      ratioRow('Context figure of 100 MB, cold', times.cold.ms, baseline),
      ratioRow('… after a new tool call', times.warm.ms, baseline),
    ];
  });
}
