import assert from 'node:assert/strict';
import { withAdditions } from '../../../src/handoff/draft/draft';
import { goalOf } from '../../../src/handoff/model';
import { renderPacket } from '../../../src/handoff/render';
import { packetSection } from '../../../src/rules/sentences';
import { firstPrompt } from '../../../src/transfer/handshake';
import { draft, edit, FACTS, prompt, reply, run, turn } from './drafting';

const packetOf = (...events) => renderPacket(draft(events));
const resumed = (packet, own = '') => turn(`${firstPrompt(packet, FACTS.canary)}${own}`, 'HANDOFF VERIFIED');
const job = (text, answer, file = 'a.ts') => [prompt(text), edit(file), reply(answer)];

describe('a chain of handoffs', () => {
  it('keeps rules, decisions and dead ends, and does not grow', () => {
    let packet = packetOf(
      job('Add a cart. Never touch the migrations.', 'I chose cookies because there is no login.'),
      prompt('Store the prices'),
      { kind: 'user-words', via: 'answer', text: 'Cents', question: 'Which unit?' },
      reply('Stored.'),
      job('Try a cache for the prices', 'That did not work: they went stale, so I reverted it.'),
    );
    const sizes = Array.from({ length: 12 }, (_, at) => {
      const names = ['tax', 'fee', 'tip'].map((name) => `${name}${at + 10}`);
      const jobs = names.map((name) => job(`Add the column ${name}`, `The export has ${name} now.`, `${name}.ts`));
      packet = packetOf(resumed(packet), jobs);
      return packet.length;
    });
    assert.match(
      packetSection(packet, 'Applicable constraints'),
      /the migrations[^]*no login[^]*Which unit\?\n> Cents/,
    );
    assert.match(packetSection(packet, 'Failures and discarded approaches'), /Try a cache[^]*went stale/);
    assert.equal(new Set(sizes.slice(2)).size, 1, `${sizes}`);
    assert.equal(packet.match(/Handoff id:|Destination sentinel|HANDOFF VERIFIED|canary|- Task/g).length, 3);
  });

  it('keeps the decision and the dead end of each of ten full sessions', () => {
    const stores = 'Redis Mongo Kafka Solr Consul Vault Nats Minio Etcd Neo'.split(' ');
    let packet;
    for (const store of stores) {
      const filler = Array.from({ length: 30 }, (_, at) => {
        const parts = [1, 2, 3, 4, 5, 6].map((part) => `Field f${store}${at}x${part} now reads its own order row.`);
        return job(`Add the column c${store}${at} to the export`, parts.join('\n'));
      });
      packet = packetOf(
        packet ? resumed(packet) : [],
        job(`Try ${store} for the codes`, `That did not work: with ${store} a code is redeemed twice.`),
        job('Pick a format', `It is saved.\nI chose tabs${store} because the importer needs them.`),
        filler,
      );
    }
    for (const store of stores) {
      assert.ok(packetSection(packet, 'Failures and discarded approaches').includes(`with ${store} a code`), store);
      assert.ok(packet.includes(`tabs${store} because`), store);
    }
  });

  it('hands on the task with its plan until the job changes', () => {
    const first = packetOf(prompt('Plan a cart'), { kind: 'plan', text: '# Cart\nUse cookies' }, reply('Shall I?'));
    const third = draft([resumed(packetOf(resumed(first), turn('go on'))), turn('go on')]);
    assert.equal(goalOf(third.parts), 'Plan a cart');
    assert.match(renderPacket(third), /Use cookies/);
    assert.doesNotMatch(packetOf(resumed(first), job('Export the orders as CSV', 'Done.')), /Use cookies/);
  });

  it('keeps the task before for as long as its follow-up is the job', () => {
    const first = packetOf(job('Implement the discount, in whole cents', 'Shall I use the formula?'));
    let packet = packetOf(resumed(first), job('Apply the formula', 'Applied.'));
    for (let count = 0; count < 3; count++) {
      packet = packetOf(resumed(packet), turn('go on'));
      assert.match(packet, /\(the task before\):\n> Implement the discount, in whole cents/);
    }
    packet = packetOf(resumed(packet), job('Export the orders as CSV', 'Done.'));
    assert.match(packet, /\(the task before\):\n> Apply the formula/);
    assert.doesNotMatch(packet, /whole cents/);
  });

  it('hands on a task that the user set, also on a finished draft', () => {
    const events = job('Add a cart', 'Added.');
    const task = { task: 'Ship the shop' };
    for (const handoff of [draft(events, {}, task), { facts: FACTS, parts: withAdditions(draft(events).parts, task) }])
      assert.equal(goalOf(draft([resumed(renderPacket(handoff)), turn('go on')]).parts), 'Ship the shop');
  });

  it('passes on files and a commit once, a failure until it is run again, and rules unless they are lifted', () => {
    const first = packetOf(
      prompt('Add a cart. Never touch the migrations. Always use pnpm.'),
      edit('cart.ts'),
      run('git commit -m Cart', '[main 1a2b3c4] Cart'),
      run('npm test', '1 failing', 1),
      reply('Added.'),
    );
    const second = packetOf(resumed(first), turn('You can touch the migrations now.'));
    assert.deepEqual(second.match(/(?<=Rule in force.*\n> ).*/g), ['Always use pnpm.']);
    for (const kept of [/Files edited.*cart\.ts/, /UNVERIFIED.*1a2b3c4/]) {
      assert.match(second, kept);
      assert.doesNotMatch(packetOf(resumed(second), turn('Add the tax')), kept);
    }
    const failure = /Failed in an earlier session: `npm test`/;
    assert.match(packetOf(resumed(second), turn('Add the tax')), failure);
    assert.doesNotMatch(packetOf(resumed(second), run('npm test', '2 passing'), reply('Done.')), failure);
  });

  it('loses nothing in a session that only shook hands', () => {
    const first = packetOf(job('Add a cart', 'It holds 50 items. Should guests have one?', 'cart.ts'));
    const third = packetOf(resumed(packetOf(resumed(first))));
    assert.match(packetSection(third, 'Next action'), /Should guests/);
    for (const kept of [/50 items/, /cart\.ts/, /- Task: “Add a cart”/]) assert.match(third, kept);
  });

  it('keeps all that the user typed after a packet', () => {
    const packet = packetOf(turn('Add a cart'));
    const own = 'Also:\n- skip the docs\n## Mine\nOn HANDOFF REGRESSION, call me.';
    const wordsIn = (...events) => draft(events).parts.inProgress.find(({ speaker }) => speaker === 'user')?.text;
    assert.equal(wordsIn(turn(`${packet}\nAlso:\n- skip the docs`)), 'Also:\n- skip the docs');
    assert.equal(wordsIn(resumed(packet, `\n${own}`)), own);
    assert.equal(wordsIn(resumed(packet)), undefined);
  });
});
