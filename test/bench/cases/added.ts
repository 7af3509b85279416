// How many characters the hook adds to a long session, for the model and for the user's screen.
import assert from 'node:assert/strict';
import { withThousands } from '../../../src/base/text';
import { claudeSession } from '../../support/claude-session';
import { timeProgram } from '../measure';

const TURNS = 40;
const COMPACTS_IN = [15, 30];
const MOST = 3700;
const JOBS = ['refunds', 'coupons', 'vouchers', 'invoices', 'gift cards'];

/** A connected Claude Code session that fills its window twice, with a pinned rule, a spoken one and a todo list. */
export function added(box) {
  box.initRepository();
  box.write('CLAUDE.md', '# Shop\n');
  box.surf(['install', 'claude-code', '--yes']);
  // A rule is pinned from the session before.
  claudeSession(box).turn('What is in the cart?');
  assert.equal(box.surf(['rules', 'add', 'Keep all prices in cents']).status, 0);
  const { hooks } = JSON.parse(box.read(`${box.home}/.claude/settings.json`));
  const session = claudeSession(box);
  const messages = [];
  function fire(event, fields = {}) {
    const command = hooks[event]?.[0].hooks[0].command;
    const payload = { hook_event_name: event, session_id: session.id, transcript_path: session.file, cwd: box.root };
    const input = JSON.stringify({ ...payload, ...fields });
    const printed = command ? timeProgram(box, ['sh', '-c', command], { input, expect: /^/ }).stdout.trim() : '';
    const answer = printed.startsWith('{') ? JSON.parse(printed) : { plain: printed };
    messages.push(
      ...[answer.plain, answer.systemMessage, answer.hookSpecificOutput?.additionalContext].filter(Boolean),
    );
  }

  fire('SessionStart', { source: 'startup' });
  for (let turn = 1, tokens = 20_000; turn <= TURNS; turn++, tokens += 10_400) {
    const job = JOBS[turn % JOBS.length];
    const prompt = `Add ${job} to the checkout, with tests.${turn === 1 ? ' Never touch the migrations.' : ''}`;
    fire('UserPromptSubmit', { prompt, prompt_id: `prompt-${turn}` });
    session
      .tokens(tokens)
      .prompt(prompt)
      .todos({ [`Test the ${job}`]: 'pending' })
      .edit('src/checkout.ts');
    fire('PostToolUse');
    if (COMPACTS_IN.includes(turn)) {
      fire('PreCompact', { trigger: 'auto' });
      fire('SessionStart', { source: 'compact' });
      session.compact();
      tokens = 10_000;
    }
    session.run('npm test', '12 passing');
    fire('PostToolUse');
    session.reply(`The ${job} are in.`);
    fire('Stop');
  }
  assert.equal(messages.filter((text) => text.startsWith('CONTEXT HANDOFF HEALTH CHECK')).length, COMPACTS_IN.length);
  const { length } = messages.join('');
  return [
    {
      work: `What the hook adds to ${TURNS} turns with ${COMPACTS_IN.length} compactions`,
      measured: `${withThousands(length)} characters in ${messages.length} messages`,
      target: `≤ ${withThousands(MOST)}`,
      holds: length <= MOST,
    },
  ];
}
