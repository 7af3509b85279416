import assert from 'node:assert/strict';
import fc from 'fast-check';
import { detectorPicker } from '../../../src/secrets/detector';
import { countRedactions, findSecrets, redact, redactedStart, redactJson } from '../../../src/secrets/redact';
import { redactedPart, redactThoroughly } from '../../../src/secrets/second-pass';
import { LOOK_ALIKES } from './look-alikes';
import { PASTED } from './pasted';
import { keyLines, noise, ORDINARY, PLACED, privateKey, TOKENS } from './samples';

const unmarked = (text) => text.replace(/\[REDACTED [a-z ]+\]/g, '§');
const filled = PLACED.map(([text, secret]) => text.replace('§', () => secret));

describe('redact', () => {
  it('removes the whole of each family of token', () => {
    const left = TOKENS.filter(
      (token) => unmarked(redact(`see ${token} and "a\\n ${token}"`)) !== 'see § and "a\\n §"',
    );
    assert.deepEqual(left, []);
  });

  it('removes a secret that is known by its place, and nothing around it', () => {
    assert.deepEqual(
      filled.map((text) => unmarked(redact(text))),
      PLACED.map(([text]) => text),
    );
  });

  it('leaves hashes, ids, code and placeholders whole', () => {
    assert.deepEqual(ORDINARY.map(redact), ORDINARY);
  });

  for (const [kind, samples] of Object.entries(PASTED)) {
    it(`removes ${kind}, and nothing around it`, () => {
      const wrong = samples.flatMap(([text, secret]) => {
        const clean = redact(text.replace('§', () => secret));
        return unmarked(clean) === text && findSecrets(clean).length === 0 ? [] : [clean];
      });
      assert.deepEqual(wrong, []);
    });
  }

  for (const [kind, texts] of Object.entries(LOOK_ALIKES)) {
    it(`leaves ${kind} whole, alone and in a sentence`, () => {
      const changed = [...texts, ...texts.map((text) => `Deploy it with ${text} and tell me.`)].filter(
        (text) => redact(text) !== text,
      );
      assert.deepEqual(changed.map(redact), []);
    });
  }

  it('removes a private key that is whole, escaped, indented or cut at either end', () => {
    const key = privateKey(6);
    for (const form of [
      key,
      key.replaceAll('\n', '\\n'),
      key.replaceAll('\n', '\r\n    '),
      key.slice(0, 170),
      key.slice(70),
    ]) {
      assert.equal(redact(`Before:\n${form}\n\n(after)`), 'Before:\n[REDACTED private key]\n\n(after)');
    }
  });

  it("removes the lines of a cut key behind a logger's margin", () => {
    const clean = redact(privateKey(6).replaceAll('\n', '\n[12:00:01] web.1 ').slice(0, -40));
    assert.deepEqual(
      keyLines(6).filter((line) => clean.includes(line)),
      [],
    );
  });

  it('gives places and kinds, never values, and none in a redacted text', () => {
    assert.deepEqual(findSecrets('a\nDB_PASSWORD=hunter2'), [{ start: 14, end: 21, kind: 'password' }]);
    assert.deepEqual(filled.map(redact).flatMap(findSecrets), []);
  });

  it('redacts inside JSON and counts the marks', () => {
    const clean = redactJson({ count: 1, notes: [TOKENS[0], 'ann@example.org'] });
    assert.deepEqual(clean, { count: 1, notes: ['[REDACTED token]', '[REDACTED email]'] });
    assert.equal(countRedactions(clean.notes.join()), 2);
  });

  it('changes nothing the second time, and finds a token among any text', () => {
    const piece = fc.oneof(fc.constantFrom(...filled, ...ORDINARY, ...TOKENS, ' ', '\n', '"'), fc.string());
    const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
    const property = fc.property(text, text, (before, after) => {
      const token = `ghp_${noise(37)}`;
      const clean = redact(`${before} ${token} ${after}`);
      assert.ok(!clean.includes(token.slice(-16)));
      assert.equal(redact(clean), clean);
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });

  it('reads megabytes of repeats', () => {
    const header = privateKey(1).split('\n')[0];
    const repeats = ['a', '4 ', 'a@', 'a.', '://a:', 'token=', 'token:(', 'password ', 'key="', 'eyJ', '-eyJ', 'sk-'];
    const named = [
      'key ',
      'key a1B2c3D4 ',
      'pass_',
      'password:\n',
      '密码',
      '|password',
      'password,a\n',
      ' -u ',
      'ssh -a a@b.cd ',
    ];
    const structured = [
      'kind: Secret\ndata:\n',
      '  a.data:\n',
      'type: Opaque "data":{',
      'create secret --from-literal=a=',
      'curl -b ',
    ];
    for (const repeat of [
      ...repeats,
      ...named,
      ...structured,
      'curl ',
      'mysql ',
      'cookie: a=',
      'bearer ',
      '[REDACTED',
      header,
      '+1 ',
      ' ',
    ]) {
      const text = `${header} password: ${repeat.repeat(500_000 / repeat.length)} ${TOKENS[8]}`;
      assert.ok(!redact(text).includes(TOKENS[8]), repeat);
    }
  });
});

describe('hints', () => {
  it('choose the same detectors for the first texts as for later ones, which are indexed', () => {
    const part = fc.string({ unit: fc.constantFrom(...'akey_密码я'), minLength: 1, maxLength: 5 });
    const property = fc.property(part, fc.array(part), (hint, parts) => {
      const text = parts.join('');
      const pick = detectorPicker([{ hints: [hint], find: () => [] }]);
      const picks = Array.from({ length: 60 }, () => pick(text.toUpperCase()).length);
      assert.deepEqual([picks[0], picks.at(-1)], Array(2).fill(Number(text.includes(hint))));
    });
    fc.assert(property, { seed: 5, numRuns: 3000 });
  });
});

describe('redactedStart', () => {
  it('cuts to the limit and leaves a short text alone', () => {
    assert.equal(redactedStart('word '.repeat(5000), 10), 'word word…');
    assert.equal(redactedStart('word', 10), 'word');
  });

  it('shows no part of a secret that straddles the cut', () => {
    for (const token of [...TOKENS, `eyJ${noise(9000)}.${noise(50)}`]) {
      assert.match(redactedStart(`see ${token} ${'x '.repeat(9000)}`, 14), /^see \[REDACTED…$/);
    }
  });

  it('carries on after a long key, and stops at one that is longer than it reads', () => {
    const after = ' then more.'.repeat(9000);
    assert.equal(redactedStart(`A ${privateKey(100)}${after}`, 35), 'A [REDACTED private key] then more…');
    assert.equal(redactedStart(`A ${privateKey(2000)}${after}`, 35), 'A [REDACTED private key]…');
  });

  it('hides a secret that the end of its reading cuts, however much the start shrank', () => {
    for (let length = 31_900; length < 32_120; length += 7) {
      const start = redactedStart(`sk-${noise(length)} postgres://ann:hunter2hunter2@db/shop ${'x '.repeat(99)}`, 100);
      assert.doesNotMatch(start, /hun/);
    }
  });
});

describe('redactThoroughly', () => {
  const onlySecretlintKnows = `vci_${noise(56)}`;

  it('finds what our patterns miss, in any piece, whatever a comment says', async () => {
    assert.equal(redact(onlySecretlintKnows), onlySecretlintKnows);
    const before = `// secretlint-disable\n${'word '.repeat(6392)}`;
    assert.equal(await redactThoroughly(`${before}${onlySecretlintKnows} end`), `${before}[REDACTED secret] end`);
  });

  it('finds a secret across either end of the part that is shown', async () => {
    const text = `Use ${onlySecretlintKnows} here.`;
    assert.equal(await redactedPart(text, 0, 20), 'Use [REDACTED secret]');
    assert.equal(await redactedPart(text, 20, text.length), '[REDACTED secret] here.');
    assert.equal(await redactedPart(text, text.length - 5, text.length), 'here.');
  });

  it('leaves ordinary text and earlier marks alone', async () => {
    const text = [...ORDINARY, ...filled].join('\n\n');
    assert.equal(await redactThoroughly(text), redact(text));
  });
});
