import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { claudeSession } from '../support/claude-session';
import { sandbox } from '../support/sandbox';

const packetOf = (box, { file }, ...more) =>
  box.surf(['handoff', 'write', '--transcript', file, '--format', 'packet', '--stdout', ...more]).stdout;
const handedOn = (box, session) => claudeSession(box).prompt(packetOf(box, session)).reply('HANDOFF VERIFIED');

function begun() {
  const box = sandbox().initRepository();
  const finish = ({ file }) => box.surf(['finish', '--transcript', file]);
  const isReady = (session) => assert.equal(finish(session).stdout.trim(), 'The work is ready for review.');
  const isNotReady = (session, why) => {
    const { stdout, status } = finish(session);
    assert.match(stdout, why);
    assert.equal(status, 1);
  };
  return { box, isReady, isNotReady, session: claudeSession(box).prompt('Add discounts.').edit('cart.js') };
}
const fails = (session, command = 'npm test', output = '1 failing') => session.run(command, output, 1);
const passes = (session, command = 'npm test') => session.run(command, '2 passing');

describe('surf finish after a handoff', () => {
  it('keeps a failure along a chain, until a run as wide passes', () => {
    const { box, session, isReady, isNotReady } = begun();
    let fresh = fails(session).reply('I changed it.');
    isNotReady(fresh, /Failed checks:\n- npm test: in turn 1 it failed/);
    for (let hop = 0; hop < 3; hop++) {
      fresh = handedOn(box, fresh);
      isNotReady(fresh, /Failed checks:\n- npm test: before the handoff it failed/);
      passes(fresh.prompt(`Now add coupon number ${hop}.`).edit('coupon.js'), 'npm test -- coupon.test.js').reply(
        'Done.',
      );
      isNotReady(fresh, /npm test: before the handoff it failed/);
    }
    isReady(passes(fresh.prompt('Run them all.')).reply('Done.'));
    isReady(handedOn(box, fresh));
  });

  it('settles a failure only in its own folder', () => {
    const { box, session, isReady, isNotReady } = begun();
    box.write('api/README.md', '');
    const fresh = handedOn(box, fails(session.moveTo(`${box.root}/api`), 'pytest').reply('I changed it.'));
    isNotReady(passes(fresh.prompt('Test it.'), 'pytest').reply('Done.'), /pytest: before the handoff it failed/);
    isReady(passes(fresh.prompt('There.'), 'cd api && pytest').reply('Done.'));
  });

  it('keeps the failure of a command that the packet cuts short', () => {
    const { box, session, isReady, isNotReady } = begun();
    const fresh = handedOn(box, fails(session, `echo ${'long '.repeat(50)}&& npm test`).reply('I changed it.'));
    isNotReady(fresh, /before the handoff it failed/);
    isReady(passes(fresh.prompt('Test it.')).reply('Done.'));
  });

  it('takes a pass over, until the code changes on either side', () => {
    const { box, session, isReady, isNotReady } = begun();
    const fresh = handedOn(box, passes(session).reply('Done.'));
    isReady(fresh);
    isNotReady(
      fresh.prompt('Round it.').edit('cart.js').reply('Done.'),
      /Stale checks:\n.*it passed.*changed \(cart.js/,
    );
    isNotReady(handedOn(box, fresh.prompt('Lint it.').run('npx eslint .').reply('Done.')), /Stale checks:\n- npm test/);
    session.prompt('Round it.').edit('cart.js').reply('Done.');
    isNotReady(handedOn(box, session), /Stale checks:\n- npm test: before the handoff it passed, and then/);
  });

  it('keeps todo items until they are ticked or reported', () => {
    const { box, session, isReady, isNotReady } = begun();
    passes(session.todos({ 'Document the discount': 'pending' })).reply('The code is there.');
    isNotReady(handedOn(box, session), /Open plan items:\n- Document the discount/);
    isReady(handedOn(box, session).prompt('Go on.').todos({ 'Document the discount': 'completed' }).reply('Done.'));
    const fresh = passes(handedOn(box, session).prompt('Go on.').edit('README.md')).reply('I documented the discount.');
    isReady(fresh);
    isReady(handedOn(box, fresh));
  });

  it('keeps stated work and an unfinished request until something is done', () => {
    const { box, session, isReady, isNotReady } = begun();
    const fresh = handedOn(box, passes(session).reply('Still to do: describe the rounding.'));
    isNotReady(fresh, /the handoff says that work is left: .*describe the rounding/);
    const withNext = claudeSession(box)
      .prompt(packetOf(box, session, '--next-action', 'Write it.'))
      .reply('HANDOFF VERIFIED');
    isNotReady(withNext, /the handoff says that work is left/);
    isReady(fresh.prompt('Go on.').edit('README.md').reply('Done.'));
    passes(session.prompt('Now implement refunds in the cart.').edit('cart.js'));
    isNotReady(handedOn(box, session), /left unfinished: .*refunds/);
  });
});

describe('surf finish', () => {
  it('says when no check was recorded, which a project without tests cannot help', () => {
    const { box, session } = begun();
    const { status, stdout } = box.surf(['finish', '--transcript', session.reply('Done.').file]);
    assert.deepEqual([status, stdout], [0, 'The work is ready for review, though no test or build was recorded.\n']);
  });

  it("believes the agent's word that work is left", () => {
    const { session, isNotReady } = begun();
    passes(session);
    for (const reply of [
      'Tests pass. Still to do: document discount() in a README.',
      'Totals work.\n\n## Remaining work\n\n- Handle refunds',
      'I still need to handle refunds.',
      "I haven't written the migration yet.",
      'Rounding is still missing in discount().',
    ])
      isNotReady(session.prompt('How far is it?').reply(reply), /the agent says that work is left/);
  });

  it('takes no advice, offer or mere word for open work', () => {
    const { session, isReady } = begun();
    passes(session);
    for (const reply of [
      'The remaining tests pass, and the API remains the same.',
      'The todo list now shows the outstanding balance.',
      'Next steps:\n- Try it in the browser',
      'Still to do: nothing.',
      'Remaining work:\n- None',
      "I haven't committed it yet.",
      'Still to do: you need to set the key.',
      'I removed the `TODO: round` comment.',
    ])
      isReady(session.prompt('How far is it?').reply(reply));
  });
});

describe('a failed test in a handoff', () => {
  it('is quoted once, by its name and its assertion, also after other commands', () => {
    const { box, session } = begun();
    const tests = `const { test } = require('node:test');
test('takes off a tenth', () => require('node:assert').strictEqual(190, 180));
for (let n = 0; n < 60; n++) test('adds ' + n, () => {});`;
    const { stdout } = spawnSync(process.execPath, ['--test-reporter=tap', box.write('cart.test.js', tests)], {
      encoding: 'utf8',
    });
    fails(fails(session, 'npm test', stdout), 'npm test', stdout);
    for (const later of [[], ['ls', 'pwd', 'date']]) {
      for (const command of later) session.run(command);
      const packet = packetOf(box, session);
      assert.equal(packet.split('not ok 1 - takes off a tenth').length, 2);
      assert.match(packet, /190 !== 180/);
      assert.doesNotMatch(packet, /node:internal/);
    }
  });
});
