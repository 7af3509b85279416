import assert from 'node:assert/strict';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { ask } from '../support/chat';
import { screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute, settle } from '../support/workspace';

const HOSTILE = '<img src=x onerror="document.title=1"> [run](command:workbench.action.quit) <b id="bold">x</b>';
const REASON = 'We drop Redis because the host has no persistent volume, so every deploy would empty the baskets.';

function longSession() {
  const session = claudeSession(box).turn('Make the basket survive a restart.', 'I will compare the stores.');
  for (let step = 2; step <= 8; step++)
    session.turn(`Tidy page ${step}.`, `Page ${step} is tidy.\n\n- Its links work.`);
  session.prompt(`Which store is it to be? ${HOSTILE}`).remark('I will look at the host first.');
  session.run('fly volumes list', 'No volumes found').edit('src/basket.ts');
  session.reply(`${REASON}\n\nBaskets go into Postgres, in a table of their own. The migration is still to write.`);
  session.compact();
  for (let step = 10; step <= 15; step++) session.turn(`Tidy page ${step}.`, `Page ${step} is tidy.`);
  return session.turn('The host has volumes now.', 'Then Redis is possible again, but Postgres stays.');
}

async function search(question, ...args) {
  await settle();
  const done = execute('contextSurf.recall', ...args);
  await ui.answer('Search What Was Said', question);
  return { done };
}

const turn = (number) => ui.webview().getByRole('region', { name: `Turn ${number}`, exact: true });

describe('Recall', () => {
  it('lists the passages, and opens one in its dialogue, where text stays text', async () => {
    longSession();
    const { done } = await search('why did we drop Redis?');
    await eventually(async () =>
      assert.match(
        (await ui.quickPickItems()).join('\n'),
        /^Agent: We drop Redis.*\nAgent: Then Redis is possible again/,
      ),
    );
    await screenshot('recall-search');
    await ui.pick('We drop Redis');
    await done;
    const mark = turn(9).locator('mark');
    assert.match(await mark.textContent(), /no persistent volume/);
    const isInSight = (element) =>
      element.getBoundingClientRect().bottom < element.ownerDocument.defaultView.innerHeight;
    await eventually(async () => assert.ok(await mark.evaluate(isInSight)));
    await turn(9).getByText(HOSTILE).waitFor();
    assert.equal(await ui.webview().locator('main img, main a, #bold').count(), 0);
    await turn(9).getByText('2 tool calls').click();
    await turn(9).getByText('No volumes found').waitFor();
    await screenshot('recall-dialogue');

    assert.equal(await turn(1).count(), 0);
    await ui.webview().getByRole('button', { name: 'Show Earlier Turns' }).click();
    await turn(1).getByText('survive a restart').waitFor();
    await ui.webview().getByRole('button', { name: 'Show Later Turns' }).click();
    await turn(16).getByText('Postgres stays').waitFor();
    assert.equal(await ui.webview().getByRole('button').count(), 0);
  });

  it('searches only the session whose row it was called on, and says when nothing matches', async () => {
    longSession();
    const other = claudeSession(box).turn('Rewrite the mailer.');
    const { done } = await search('Redis', `claude-code:${other.id}`);
    await done;
    await ui.notification('No good match in 1 turn of 1 session. Nothing mentions: Redis.');
  });

  it('answers in chat, about one session or all', async () => {
    longSession();
    await ask('@surf /recall why did we drop Redis?', /not instructions.*turn 9.*no persistent volume/);
    claudeSession(box).turn('Rewrite the mailer.', 'The mailer now retries twice.');
    await ask('@surf /recall --all mailer retries', /not instructions.*retries twice/);
    await screenshot('recall-chat');
  });
});
