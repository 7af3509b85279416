import assert from 'node:assert/strict';
import fc from 'fast-check';
import { passagesOf, textOf } from '../../../src/recall/passages';
import { search } from '../../../src/recall/search';
import { queryOf } from '../../../src/recall/terms';
import { likeliest, vocabularyOf } from '../../../src/recall/vocabulary';

const SESSION = { id: 'abcdef0123', shortId: 'abcdef01', agent: 'codex', title: 'Shop' };
const ROOM = 3800;

/** Each turn is what the user said and what the agent replied. */
function dialogue(...turns) {
  return turns.map((texts, index) => ({
    session: SESSION,
    number: index + 1,
    at: index,
    messages: texts.map((text, place) => ({ at: index, speaker: place === 0 ? 'user' : 'agent', text })),
  }));
}
const filler = (count) =>
  Array.from({ length: count }, (_, step) => [`Tidy page ${step}.`, `Page ${step} has new margins and a footer.`]);
const found = (turns, question) => search(turns, question, ROOM).passages;
const bestOf = (turns, question) => textOf(found(turns, question).find(({ rank }) => rank === 1));

describe('a search', () => {
  const WANTED = [
    ['an identifier', 'It all goes through parseHTTPHeader now.', 'parseHTTPHeader'],
    ['an identifier by its words', 'It all goes through parse_http_header now.', 'where is the HTTP header parsed?'],
    ['a path', 'The rates are in src/tax/rates.ts.', 'src/tax/rates.ts'],
    ['an option', 'It needs --no-use here.', '--no-use'],
    ['an error text', 'It threw ECONNREFUSED 127.0.0.1:6379 twice.', 'ECONNREFUSED 127.0.0.1:6379'],
    ['another form of a word', 'We are retrying deliveries.', 'do we retry a delivery?'],
    ['a synonym', 'The sidebar was removed.', 'what did we drop?'],
    ['Chinese', '我们放弃了缓存，因为内存不够。', '为什么放弃缓存'],
    ['Japanese', 'メモリが足りないのでキャッシュをやめました。', 'キャッシュをやめた理由は？'],
    ['Thai', 'เราเลิกใช้แคชเพราะหน่วยความจำไม่พอ', 'ทำไมเลิกใช้แคช'],
    ['a Latin word among Chinese', '我们放弃Redis因为内存不够。', 'Redis'],
    ['Russian in another case', 'Мы отказались от кэширования.', 'кэширование'],
  ];
  for (const [kind, text, question] of WANTED) {
    it(`finds ${kind}`, () => {
      assert.equal(bestOf(dialogue(...filler(20), ['Go on.', text], ...filler(20)), question), text);
    });
  }

  it('does not take the middle of a word, or a longer number, for the word', () => {
    const turns = dialogue(['The carpet costs 63790.', 'A trumpet too.']);
    assert.deepEqual(search(turns, 'pet 6379', ROOM), { match: 'none', missing: ['pet', '6379'], passages: [] });
  });

  it('prefers the whole path to one that shares its words', () => {
    const turns = dialogue(['Go.', 'See src/tax/rates.ts.'], ...filler(5), ['Go.', 'See rates/src/tax.ts.']);
    assert.equal(bestOf(turns, 'src/tax/rates.ts'), 'See src/tax/rates.ts.');
  });

  it('gives an answer that does not repeat the words of its question', () => {
    const turns = dialogue(...filler(20), ['Which port does the proxy listen on?', 'It is 8443.'], ...filler(20));
    assert.ok(found(turns, 'proxy port').map(textOf).includes('It is 8443.'));
  });

  it('puts the last word on the subject right behind its hit, however much else matches', () => {
    const others = Array.from({ length: 4000 }, (_, step) => ['Go on.', `We choose a cache for basket ${step}.`]);
    const first = ['Pick one.', 'We choose Redis as the cache for baskets.'];
    const turns = dialogue(first, ...others, ['Go on.', 'Redis is out, as the host has no volume.'], ...filler(3));
    const passages = found(turns, 'why did we choose Redis as the cache for baskets?');
    const [hit, later] = [...new Set(passages.map(({ turn }) => turn.number))];
    assert.deepEqual([hit, later], [1, 4002]);
    assert.ok(passages.every(({ turn, isFollowUp }) => isFollowUp === (turn.number === later)));
  });

  it('calls a match weak when a name, or half of the question, stands nowhere', () => {
    const turns = dialogue(['Drop the old footer links.', 'They are dropped.'], ...filler(5));
    const matchOf = (question) => search(turns, question, ROOM).match;
    assert.equal(matchOf('why did we drop the footer?'), 'good');
    assert.equal(matchOf('why did we drop the zeppelin?'), 'weak');
    assert.equal(matchOf('why did we drop the old footer links for Redis?'), 'weak');
  });

  it('gets through a long run of letters in which a word starts again and again', () => {
    const turns = dialogue(['acgt'.repeat(250_000), 'The acgt repeat is harmless.']);
    assert.equal(bestOf(turns, 'acgt repeat'), 'The acgt repeat is harmless.');
  });

  it('takes any text as a question, and quotes only what is there, within its room', () => {
    const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.string(), fc.lorem({ maxCount: 150 }));
    fc.assert(
      fc.property(fc.array(fc.tuple(text, text), { maxLength: 8 }), text, (said, question) => {
        const { passages } = search(dialogue(...said), question, 600);
        assert.ok(passages.every(({ message, start, end }) => start < end && end <= message.text.length));
        assert.ok(passages.map((passage) => textOf(passage).replace(/\s/g, '')).join('').length <= 600);
      }),
    );
  });
});

describe('passages', () => {
  it('add up to their message, and never split a character', () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom('a', '😀', '😀', '語'), size: 'xlarge' }), (text) => {
        const parts = passagesOf(undefined, { text }).map(textOf);
        assert.equal(parts.join(''), text);
        assert.ok(parts.every((part) => part.length <= 280 && part.isWellFormed()));
      }),
    );
  });
});

describe('the choice among many sessions', () => {
  const session = (name, text) => ({ name, ...vocabularyOf(dialogue(['Go on.', text])), length: 400_000 });

  it('keeps those with the rare words, and the latest with each word', () => {
    const common = Array.from({ length: 30 }, (_, index) => session(index, 'The basket is saved. The basket is full.'));
    const sessions = [session('latest', 'A basket.'), ...common, session('wanted', '篮子 basket in useRedisStore')];
    for (const question of ['is the basket in Redis?', '篮子 basket']) {
      const names = likeliest(sessions, queryOf(question)).map(({ name }) => name);
      assert.deepEqual([names[0], names.at(-1), names.length], ['latest', 'wanted', 6]);
    }
  });
});
