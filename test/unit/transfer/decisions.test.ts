import assert from 'node:assert/strict';
import { MINUTE } from '../../../src/base/time';
import { judgeArchive, planArchive } from '../../../src/transfer/archive';
import { judgeTransfer } from '../../../src/transfer/handshake';
import { chainThrough, foldTransfers, isDueForHandoff } from '../../../src/transfer/transfer';

describe('archiving', () => {
  const READY = {
    goalStatus: 'active',
    verified: true,
    discoverable: true,
    packetAvailable: true,
    sourceThreadId: 'thread',
    sourceHostId: 'host',
    authorized: true,
    apiAvailable: true,
    confirmationAvailable: true,
    alreadyArchived: false,
    unsafe: [],
  };
  const planned = (changes) => {
    const { decision, lifecycle } = planArchive({ ...READY, ...changes });
    return `${decision} ${lifecycle}`;
  };

  it('needs every condition', () => {
    assert.equal(planned({}), 'archive-ready SOURCE_ARCHIVE_READY');
    const lacking = Object.keys(READY).filter((name) => !['goalStatus', 'alreadyArchived', 'unsafe'].includes(name));
    for (const change of [...lacking.map((name) => ({ [name]: undefined })), { unsafe: ['a build is running'] }]) {
      const { archive, blockers } = planArchive({ ...READY, ...change });
      assert.deepEqual([archive, blockers.length], [false, 1], Object.keys(change)[0]);
    }
  });

  it('follows the lifecycle', () => {
    const STILL = 'HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE';
    assert.equal(planned({ verified: false, alreadyArchived: true }), 'archive-skipped CHECKPOINTED');
    assert.equal(planned({ discoverable: false }), `handoff-visibility-unverified ${STILL}`);
    assert.equal(planned({ discoverable: false, authorized: false }), `handoff-verified-source-still-active ${STILL}`);
    assert.equal(planned({ authorized: false, goalStatus: 'complete' }), 'archive-skipped DESTINATION_VERIFIED');
    assert.equal(
      planned({ alreadyArchived: true, apiAvailable: false }),
      'archive-confirmed SOURCE_ARCHIVED_CONFIRMED',
    );
    assert.equal(judgeArchive({ verified: false, confirmed: true }).decision, 'archive-prohibited');
    assert.equal(judgeArchive({ verified: true, confirmed: false }).lifecycle, STILL);
  });
});

describe("a transfer's state", () => {
  const STARTED = {
    way: 'terminal',
    state: 'started',
    reason: null,
    startedAt: 0,
    owner: null,
    ending: null,
    differences: [],
  };
  const seen = (activity, verdict) => ({
    session: { activity, lastActivityAt: 0, error: 'overloaded' },
    arrival: { verdict },
  });
  const judged = (changes, sighting, now = MINUTE) =>
    Object.values(judgeTransfer({ ...STARTED, ...changes }, sighting, now)).join(' ');

  it('says why there is no verdict', () => {
    assert.match(judged({}), /^started/);
    assert.match(judged({}, undefined, 11 * MINUTE), /^silent No session/);
    assert.match(judged({ way: 'copy', state: 'copied' }, undefined, 11 * MINUTE), /^copied/);
    assert.match(judged({}, seen('working')), /^arrived/);
    assert.match(judged({}, seen('working'), 31 * MINUTE), /^silent .*fell silent/);
    assert.match(judged({}, seen('done')), /^silent .*ended its turn/);
    assert.match(judged({}, { ...seen(), session: { activity: 'working', turns: 6 } }), /^silent .*first 5 turns/);
    assert.match(judged({}, seen('failed')), /^failed .*overloaded/);
    assert.match(judged({ ending: { isFault: true, cause: 'It crashed.' } }, seen('working')), /^failed It crashed/);
  });

  it('takes a late verdict, unless our own check overrules it', () => {
    const verified = seen('done', { verified: true, detail: '' });
    assert.match(judged({ state: 'failed', ending: { isFault: true, cause: 'It crashed.' } }, verified), /^verified/);
    assert.match(judged({ differences: ['HEAD: was a, is b'] }, verified), /^regression .*overrules.*HEAD: was a/);
  });

  it('lets the first start win until it is over, and never takes back a verified one', () => {
    const begin = (key, state = 'starting') => ({ begun: { key, handoffId: 'h', state } });
    const change = (key, state) => ({ change: { key, state } });
    const records = [
      begin('a'),
      begin('b'),
      begin('c', 'copied'),
      change('b', 'failed'),
      change('a', 'failed'),
      begin('d'),
    ];
    const folded = foldTransfers([...records, change('d', 'verified'), change('d', 'arrived')]);
    assert.deepEqual(
      folded.map(({ key, state }) => `${key} ${state}`),
      ['a failed', 'c copied', 'd verified'],
    );
  });

  it('chains sessions by their verified transfers, even where the records loop', () => {
    const link = (from, to, state = 'verified') => ({
      state,
      agent: 'x',
      source: { agent: 'x', sessionId: from },
      destination: { key: `x:${to}`, sessionId: to },
    });
    const idsThrough = (links) =>
      chainThrough(links, 'x:b')
        .map(({ sessionId }) => sessionId)
        .join('');
    assert.equal(idsThrough([link('a', 'b'), link('b', 'c'), link('b', 'z', 'regression'), link('c', 'd')]), 'abcd');
    assert.equal(idsThrough([link('a', 'b'), link('b', 'a')]), 'bab');
  });
});

describe('a handoff by itself', () => {
  const isDue = (session, decision = 'handoff-ready', live = true) =>
    isDueForHandoff({
      live,
      session: { activity: 'done', turns: 9, resumedHandoffId: null, ...session },
      health: { state: 'thin', assessment: { decision } },
    });

  it('is due only at the end of a live, authorized turn', () => {
    assert.equal(isDue({}), true);
    assert.equal(isDue({ activity: 'working' }), false);
    assert.equal(isDue({ activity: 'interrupted' }), false);
    assert.equal(isDue({}, 'handoff-needs-authorization'), false);
    assert.equal(isDue({}, 'handoff-ready', false), false);
    assert.equal(isDue({ resumedHandoffId: 'h', turns: 1 }), false);
  });
});
