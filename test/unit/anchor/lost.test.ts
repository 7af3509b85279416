import assert from 'node:assert/strict';
import { addRule } from '../../../src/anchor/edit';
import { whatWasLost } from '../../../src/anchor/lost';
import { HOUR } from '../../../src/base/time';
import { viewOfFile } from '../../../src/health/sessions';
import { recordOf } from '../../../src/record/stored-record';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

describe('what was lost', () => {
  let box, session;
  /** The transcript runs an hour ahead, so that all it records comes after what the test does. */
  const startSession = () => {
    let time = Date.now() + HOUR;
    return claudeSession(box, { clock: () => ++time });
  };
  const view = (of = session) => viewOfFile(of.file);

  beforeEach(() => {
    box = sandbox().enter();
    session = startSession().turn('Build the cart totals. Never touch the migrations.');
  });

  it('names what a summary dropped, and nothing that it kept', async () => {
    assert.equal(whatWasLost(await view()).summary, 'none');
    session
      .prompt('Always run the linter. Export invoices as spreadsheets.')
      .edit('cart.ts')
      .edit('tax.ts')
      .todos({ 'Write changelog': 'pending' })
      .reply('Done.');
    session
      .compact('Built cart totals in cart.ts and looked at the migrations. The user wants the linter run.')
      .turn('Never use floats');
    const { rules, files, openItems, requests, message } = whatWasLost(await view());
    assert.deepEqual([rules, files, openItems], [['Never touch the migrations.'], ['tax.ts'], ['Write changelog']]);
    assert.deepEqual(
      requests.map(({ turn }) => turn),
      [2],
    );
    session.turn(message).compact('Migrations must not be modified. Avoid floats. Run the linter.');
    assert.deepEqual(whatWasLost(await view()).rules, []);
    const encrypted = await view();
    encrypted.session = { ...recordOf(encrypted), compactionSummary: null };
    assert.match(whatWasLost(encrypted).message, /re-anchor[^]*The task:\n`+\nAlways run the linter\. Export/);
  });

  it('lists nothing that was finished, came later or was never given', async () => {
    addRule(await view(), 'Never rename the columns', 'workspace');
    const other = startSession().prompt('Round the totals to cents').edit('cart.ts');
    other.todos({ 'Round the sums': 'completed' }).reply('They are rounded.').compact('Worked on cart.ts.');
    other.prompt('Plan the refunds').todos({ 'Add a refund table': 'pending' }).reply('Planned.');
    const { summary, rules, requests, openItems, message } = whatWasLost(await view(other));
    assert.deepEqual([summary, rules, requests, openItems, message], ['compared', [], [], [], null]);
  });

  it('names the job that a compaction interrupted, and not the word that resumed it', async () => {
    const other = startSession().prompt('Hi! Export the orders as CSV.').edit('csv.ts').reply('Half is there.');
    other.prompt('ok, continue').edit('csv.ts').compact('Edited csv.ts.');
    assert.deepEqual(whatWasLost(await view(other)).requests, [{ turn: 1, text: 'Export the orders as CSV.' }]);
  });
});
