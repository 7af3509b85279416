import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { eventually } from '../../support/eventually';
import { CLI } from '../../support/sandbox';

export const TASK =
  'Add cart totals, and keep "$PRICE" & `rounding` as they are, in @shop/cart, the checkout and every invoice.';
export const CHECK = 'node --test check.js';
export const HANDSHAKE = '## Handshake';
export const VERDICT = 'The goal is cart totals.\n\nHANDOFF VERIFIED';

/** Not `world.surf`, which would block the model's server. */
export async function surf(world, ...args) {
  const program = world.start(process.execPath, [CLI, ...args]);
  return { status: await program.end(), output: program.output };
}

/** A real session that has run one passing check, and its handoff. */
export async function handOff(world, client) {
  world.write('check.js', "require('node:test')('the cart', () => {});\n");
  const source = await world.open({}, client);
  await source.say(TASK, client.shell(CHECK), 'The totals are half done.');
  // A client may report a turn's end before all of it is on disk.
  await eventually(() => assert.match(world.surf(['handoff', 'write', '--stdout']).stdout, /half done/));
  return { source, file: world.surfJson(['handoff', 'write']).path };
}

export const transferOf = (world) => world.surfJson(['handoff', 'transfers']).transfers[0];

export function assertArrivedWhole(world, transfer) {
  const request = world.model.requests.find(({ prompt }) => prompt === HANDSHAKE);
  assert.ok(request.text.includes(world.read(transfer.backup).trimEnd()), 'The packet was changed on its way.');
  assert.equal(request.messages.filter(({ role }) => role === 'assistant').length, 0, 'The session is not fresh.');
  assert.equal(transfer.state, 'verified');
  assert.ok(existsSync(`${transfer.file}.consumed`));
}

/** The processes that were started in this world. */
export function processesOf({ home }) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const isOurs = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`HOME=${home}`);
      return isOurs ? [{ pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, 'utf8') }] : [];
    } catch {
      return [];
    }
  });
}

/** What runs in a pseudo-terminal is outside the process group that the rig ends. */
export function endProcessesOf(world) {
  return eventually(() => {
    const left = processesOf(world);
    for (const { pid } of left) process.kill(pid, 'SIGKILL');
    assert.deepEqual(left, []);
  });
}

/** Settings that spare a client its first-run dialogs. */
export const FOR_A_TERMINAL = {
  'claude-code': ({ home, root, env, write }) => {
    const customApiKeyResponses = { approved: [env.ANTHROPIC_API_KEY], rejected: [] };
    const projects = { [root]: { hasTrustDialogAccepted: true } };
    write(
      `${home}/.claude.json`,
      JSON.stringify({ hasCompletedOnboarding: true, theme: 'dark', customApiKeyResponses, projects }),
    );
  },
  // A model that it knows would bring up an offer to upgrade, and its shared server would outlive the test.
  codex: ({ home, read, write }) => {
    const config = `${home}/.codex/config.toml`;
    write(config, `${read(config).replace('gpt-5.5', 'scripted')}[features]\ndaemon_auto_start = false\n`);
  },
};
