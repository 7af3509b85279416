import assert from 'node:assert/strict';
import { eventually } from '../../support/eventually';
import { CLI } from '../../support/sandbox';
import { CLAUDE_CODE } from '../rig/claude-code';
import { withClient } from '../rig/world';

const { shell } = CLAUDE_CODE;
const reply = (turn, text, tokens) => ({ text: `**Julius · t${turn} · ctx ok**\n\n${text}`, tokens });

describe("the README's story", () => {
  it(
    'goes from a long session through a compaction and a warning to a verified handoff',
    withClient(CLAUDE_CODE, async (world) => {
      const status = (pattern) => eventually(() => assert.match(world.surf(['status']).stdout, pattern));
      world.write('check.js', "require('node:test')('the cart', () => {});\n");
      world.surf(['install', 'claude-code', '--yes']);
      const session = await world.open({ args: ['--model', 'claude-opus-4-6'] });
      const contract = world.surf(['canary', 'install', '--name', 'Julius']).stdout.trim();
      await session.say(contract, reply(1, 'Agreed.', 15_000));
      await session.say(
        'Round the cart total once. Never touch the migrations.',
        shell('node --test check.js'),
        reply(2, 'It rounds once now. Next I will add discounts.', 145_000),
      );
      await status(/^Julius · t2 · ctx aging · 72%/);

      await session.compact();
      await status(/Compactions: +1/);
      assert.match(
        (await session.say('Add the discounts.', 'They are half done.')).text,
        /CONTEXT HANDOFF HEALTH CHECK/,
      );
      await session.say('Keep going with percent codes.', 'Percent codes work. Fixed amounts are next.');
      await status(/ctx thin[^]*the canary tripped/);

      const { path } = world.surfJson(['handoff', 'write']);
      world.model.script(
        '## Handshake',
        shell('node --test check.js'),
        '**Julius · t1 (gen 2) · ctx ok**\n\nHANDOFF VERIFIED',
      );
      const resume = world.start(process.execPath, [CLI, 'handoff', 'resume', path, '--agent', 'claude-code']);
      assert.equal(await resume.end(), 0, resume.output);
      const { text } = world.model.requests.find(({ prompt }) => prompt === '## Handshake');
      assert.match(text, /Never touch the migrations[^]*Fixed amounts are next[^]*t1 \(gen 2\)/);
      assert.deepEqual(world.surfJson(['handoff', 'list']).handoffs, []);
      await status(/Julius · t1 · ctx ok/);
    }),
  );
});
