// The work that we share with two other tools: the context figure of one Claude Code session.
// They run with their defaults. ccusage also sums costs, and we also follow turns, tools, rules and the canary.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isolation } from '../../editor/harness/launch';
import { testCache } from '../../support/sandbox';
import { MB, writeTranscript } from '../inputs/transcript';
import { forgetReadings, race, ratioRow, surf, timeProgram } from '../measure';

const VERSIONS = { ccstatusline: '2.2.30', ccusage: '20.0.24' };
const RIVALS = {
  ccusage: { args: ['ccusage/src/cli.js', 'statusline', '--offline'], expect: /\d%/ },
  ccstatusline: { args: ['ccstatusline/dist/ccstatusline.js'], expect: /Ctx\S*:\s*\S*\d/ },
};

/** The folder appears whole or not at all. */
function installRivals() {
  const folder = testCache(`rivals-${Object.values(VERSIONS).join('-')}`);
  if (existsSync(folder)) return folder;
  const draft = mkdtempSync(testCache('rivals-draft-'));
  try {
    const specs = Object.entries(VERSIONS).map(([name, version]) => `${name}@${version}`);
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', draft, ...specs], {
      stdio: 'pipe',
    });
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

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
    timeProgram(scratch, [...before, process.execPath, join(modules, program), ...args], { input, expect });
  const status = () =>
    timeProgram(box, [...before, process.execPath, ...surf('status', '--transcript', session.file)], {
      expect: new RegExp(`^t${session.turns} · .*\\d%`),
    });

  race(8, { status });
  const times = race(3, {
    cold: () => (forgetReadings(box), status()),
    warm: () => (session.call(), status()),
    ...Object.fromEntries(Object.entries(RIVALS).map(([name, rival]) => [name, () => timeRival(rival)])),
  });
  return Object.keys(RIVALS).flatMap((name) => {
    const baseline = [`${name} ${VERSIONS[name]}`, times[name].ms];
    return [
      ratioRow('Cold `surf status`, 100 MB', times.cold.ms, baseline),
      ratioRow('… after a new tool call', times.warm.ms, baseline),
    ];
  });
}
