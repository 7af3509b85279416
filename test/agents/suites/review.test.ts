import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { CLI } from '../../support/sandbox';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CLIENTS } from '../rig/clients';
import { CODEX } from '../rig/codex';
import { COPILOT } from '../rig/copilot';
import { GEMINI } from '../rig/gemini';
import { recorded, toolsOf } from '../rig/mcp';
import { processesOf } from '../rig/transfers';
import { rpcOver, withClient } from '../rig/world';

const ASKED = 'Context Surf: review for a handoff.';
const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
const REASON = 'Totals stay in cents, since floats lose some.';
const ANSWER = JSON.stringify({ entries: [{ type: 'decision', turn: 1, speaker: 'agent', quote: REASON }] });
/** Codex has no switch for these. Its sandbox is read-only. */
const TOOLS_LEFT = { codex: ['apply_patch', 'tool_search'] };
const SETTINGS = [
  ...['.claude/settings.json', '.codex/config.toml', '.copilot/settings.json'],
  ...['.gemini/settings.json', '.gemini/trustedFolders.json'],
];
const QUOTA = [{ '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId: 'RequestsPerDay' }] }];
const LIMITS = {
  'claude-code': CLAUDE_CODE.usageLimit(),
  codex: CODEX.usageLimit(),
  copilot: { error: { status: 402, body: { error: { code: 'quota_exceeded', message: 'You have no quota' } } } },
  gemini: { error: { status: 429, body: { error: { code: 429, message: 'No quota is left.', details: QUOTA } } } },
};

/** Not `world.surf`, which would block the model in this process. */
async function surf(world, args, env) {
  const program = world.start(process.execPath, [CLI, ...args], { env });
  return { status: await program.end(), output: program.output };
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((path) =>
    statSync(join(folder, path), { throwIfNoEntry: false })?.isFile(),
  );
const coldCalls = (world) => world.model.requests.filter(({ kind }) => kind === 'cold');
const reviewBy = (world, { id }, env) => surf(world, ['handoff', 'write', '--reviewer', id], env);

/** The clients' files that hold the prompt. Copilot's search index keeps even a session that it has deleted itself. */
function tracesOf({ home, read }) {
  return filesIn(home).filter(
    (path) => !/^\.context-surf|session-store\.db/.test(path) && read(join(home, path)).includes(ASKED),
  );
}

async function sessionsByCopilot(world) {
  const rpc = rpcOver(world.start('copilot', ['--acp']));
  await rpc('initialize', { protocolVersion: 1, clientCapabilities: {} });
  return (await rpc('session/list', {})).sessions.map(({ sessionId }) => sessionId);
}

/** Our hook and our server then only note that they were started. */
function watchOurPrograms(world) {
  const log = join(world.base, 'started.log');
  const ours = filesIn(join(world.home, '.context-surf')).filter((path) => /dist\/(?:hook|mcp)\/main\.js$/.test(path));
  assert.equal(ours.length, 2);
  for (const path of ours)
    world.write(
      join(world.home, '.context-surf', path),
      `require('fs').appendFileSync(${JSON.stringify(log)}, __filename)`,
    );
  return () => (existsSync(log) ? world.read(log) : '');
}

describe('a cold call', () => {
  for (const client of CLIENTS) {
    it(
      `to ${client.id} sends the redacted record, with no tool, hook, server or session`,
      withClient(client, async (world) => {
        assert.equal(world.surf(['install', client.id, '--yes']).status, 0);
        const session = await world.open();
        await session.say(`Add cart totals. The token is ${TOKEN}`, REASON);
        const hidden = world.write(join(world.home, 'private.txt'), 'A private note.');
        await session.say('Go on.', `See @${hidden} and @instructions.md, or type $surf-handoff for more.`);
        await session.end();
        world.write('AGENTS.md', 'An instruction of this project.');
        const started = watchOurPrograms(world);
        const settings = () =>
          SETTINGS.map((path) => existsSync(join(world.home, path)) && world.read(join(world.home, path)));
        const sessions = (cwd) => world.surfJson(['status'], { cwd }).sessions.map(({ sessionId }) => sessionId);
        const before = settings();

        let listedMeanwhile;
        world.model.script(ASKED, () => ((listedMeanwhile = sessions(world.home)), ANSWER));
        const { status, output } = await surf(world, ['handoff', 'write', '--review', '--next-action', 'Round once']);
        assert.equal(status, 0, output);
        assert.match(output, /This sends this session's prompts[^]*chose 1 entry/);
        assert.match(
          world.read(/Wrote (.*)/.exec(output)[1]),
          /Decision \(model's pick\)\. Agent, turn 1:\n> Totals stay/,
        );

        const [call, ...more] = coldCalls(world);
        assert.deepEqual([call.tools, more], [TOOLS_LEFT[client.id] ?? [], []]);
        assert.match(call.text, /\[turn 1, user\]\nAdd cart totals\. The token is \[REDACTED[^]*Round once/);
        assert.doesNotMatch(
          JSON.stringify(call.body),
          new RegExp(`${TOKEN}|A private note|instruction of this project|surf_write_handoff`),
        );
        assert.equal(started(), '');
        assert.deepEqual([listedMeanwhile, sessions(world.home), sessions(world.root)], [[], [], [session.id]]);
        assert.deepEqual(tracesOf(world), []);
        assert.deepEqual(readdirSync(join(world.home, '.context-surf/cold-calls')), []);
        assert.deepEqual(settings(), before);
        assert.doesNotMatch(
          existsSync(join(world.home, '.copilot/config.json'))
            ? world.read(join(world.home, '.copilot/config.json'))
            : '',
          /cold-calls/,
        );

        if (client === COPILOT) assert.deepEqual(await sessionsByCopilot(world), [session.id]);

        // The same watch does see an ordinary session.
        await (await world.open()).say('Add taxes.');
        assert.match(started(), /hook/);
      }),
    );

    it(
      `to ${client.id} names a usage limit, a hang and a missing sign-in, and leaves the draft and no process`,
      withClient(client, async (world) => {
        claudeSession(world).turn('Handle a usage limit and a login in the cart.', REASON);
        async function fails(cause, env) {
          const { output } = await reviewBy(world, client, env);
          assert.match(output, new RegExp(`${cause}[^]*The draft without a model stands`));
          assert.equal(world.surf(['handoff', 'validate', /Wrote (.*)/.exec(output)[1]]).status, 0);
          await eventually(() => assert.deepEqual(processesOf(world), []));
        }
        world.model.script(ASKED, LIMITS[client.id]);
        await fails('has reached a usage limit', client.subscriber);

        world.model.script(ASKED, { error: { status: 401, body: { error: { message: 'No.' } } } });
        if (client === GEMINI) rmSync(join(world.home, '.gemini/settings.json'));
        const signedOut = {
          ANTHROPIC_API_KEY: undefined,
          GEMINI_API_KEY: undefined,
          ...(client === COPILOT && { COPILOT_OFFLINE: undefined, COPILOT_PROVIDER_BASE_URL: undefined }),
        };
        await fails('is not signed in', signedOut);

        client.prepare(world);
        world.surf(['config', 'set', 'review.timeoutSeconds', '12']);
        world.model.script(ASKED, () => new Promise(() => {}));
        await fails('gave no answer within 12 seconds');
      }),
    );
  }

  it(
    "gives recovery's cold review from an agent's tool, only once the user has set that",
    withClient(CODEX, async (world) => {
      const { call, connected } = toolsOf(CODEX);
      assert.equal(world.surf(['install', 'codex', '--yes']).status, 0);
      const session = await world.open();
      await connected(session);
      await session.say('Add cart totals.');
      world.surf(['signal', 'hedging']);
      world.surf(['recover']);
      const recover = async (prompt) => {
        const turn = session.say(prompt, () => recorded(world, prompt).then(() => call('surf_recover')));
        return (await turn).toolResults.at(-1);
      };
      assert.match(await recover('Recover.'), /Step 2 of 4/);
      assert.deepEqual(coldCalls(world), []);

      world.surf(['config', 'set', 'review.automatic', 'true']);
      world.model.script('Context Surf: cold review.', 'Weak signals detected\n- Return to the totals.');
      assert.match(await recover('Recover now.'), /The recovery has ended[^]*Return to the totals/);
    }),
  );
});
