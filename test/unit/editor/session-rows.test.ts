import assert from 'node:assert/strict';
import { statusLine } from '../../../src/health/status';
import { distinctTitle } from '../../../src/surfaces/editor/session-rows';
import { sessionFrom, turn } from '../../support/events';

describe("a session's title in its row", () => {
  function shown(...titles) {
    const views = titles.map((title, index) => ({
      key: index,
      id: `id-000${index}`,
      title,
      session: { startedAt: 0 },
    }));
    return views.map((view) => distinctTitle(view, views));
  }

  it('is whole where its start is its own', () => {
    assert.deepEqual(shown('Fix the login', 'Fix the logout'), ['Fix the login', 'Fix the logout']);
  });

  it('starts where it parts from the most alike', () => {
    const start = 'Implement the following plan:';
    const titles = [`${start} add a cart`, `${start} add a till`, `${start} drop it`, start];
    assert.deepEqual(shown(...titles), ['…cart', '…till', '…drop it', '…plan:']);
  });

  it('starts within a word where a language has no spaces', () => {
    const start = '以下の計画を実装してください、ただしテストも書くこと、';
    assert.deepEqual(shown(`${start}買い物かご`, `${start}返金`), ['…買い物かご', '…返金']);
  });

  it('is marked where another is the same', () => {
    assert.deepEqual(shown('Go on', 'Go on'), ['(#0000) Go on', '(#0001) Go on']);
  });
});

describe("the number beside a canary's name", () => {
  const lineOf = (...turns) =>
    statusLine({ session: sessionFrom(...turns), health: { state: 'ok', context: { ratio: null }, causes: [] } });

  it("is the canary's own, or there is none", () => {
    assert.equal(lineOf(turn('Done.'), turn('Julius · t1 · ctx ok')), 'Julius · t1 · ctx ok');
    const { canary } = sessionFrom(turn('Julius'));
    const session = { canary: canary.unasked, turns: 7 };
    assert.equal(statusLine({ session, health: { state: 'ok', context: { ratio: null } } }), 'Julius · ctx ok');
  });
});
