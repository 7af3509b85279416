import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseLog } from '../../../src/mode/parse-log';
import { openTasks, renderLog, resumeText } from '../../../src/mode/session-log';
import { connectionLines, describeBytes } from '../../../src/mode/wording';

const LOG = {
  started: '2026-01-02T03:04:05Z',
  branch: 'basket',
  directory: '/srv/shop',
  session: 'claude-code:one',
  files: [{ time: '2026-01-02T03:05:00Z', subject: 'src/my basket.ts', outcome: 'edited in turn 1' }],
  commands: [{ time: '2026-01-02T03:06:00Z', subject: 'npm test -- basket', outcome: 'failed (exit 1): 2 failing' }],
  tasks: [
    { text: 'Read the code', done: true },
    { text: 'Round the total', done: false },
  ],
  lastPrompt: 'Fix the total.\n\n  Keep the cents.',
  lastAction: 'Edited src/my basket.ts.',
};

const TEXT = `SESSION LOG
===========
Started:    2026-01-02T03:04:05Z
Branch:     basket
Directory:  /srv/shop
Session:    claude-code:one
Kept by:    Context Surf, format 1

FILES EDITED
────────────
2026-01-02T03:05:00Z src/my basket.ts — edited in turn 1

COMMANDS RUN
────────────
2026-01-02T03:06:00Z npm test -- basket — failed (exit 1): 2 failing

TASKS IN PROGRESS
─────────────────
[x] Read the code
[ ] Round the total

LAST USER PROMPT
────────────────
Fix the total.

  Keep the cents.

LAST ACTION TAKEN
─────────────────
Edited src/my basket.ts.
`;

describe('the session log', () => {
  it('has the exact format, and reads back', () => {
    assert.equal(renderLog(LOG), TEXT);
    assert.deepEqual(parseLog(TEXT), LOG);
  });

  it('keeps a prompt that quotes a log apart from its own sections', () => {
    const log = { ...LOG, tasks: [], lastPrompt: `What is this?\n${TEXT}\n# Notes\nMore`.trim() };
    assert.deepEqual(parseLog(renderLog(log)), log);
  });

  it('reads what an agent wrote loosely', () => {
    const log = parseLog(`
# Session Log
- **Branch:** \`fix/tax\`

## Files edited (2) ##
- [10:32] \`src/tax.ts\` - new rates
* 2026-01-02 10:35 PM docs/tax.md

Commands run:
-------------
(none yet)

**Tasks in progress**
- [X] Find the rates
+[] Update the tests
Tell the team

DECISIONS
─────────
Keep the old table

LAST USER PROMPT
Use the new rates
`);
    assert.deepEqual([log.branch, log.session, log.commands], ['fix/tax', null, []]);
    assert.deepEqual(
      log.files.map(({ subject }) => subject),
      ['src/tax.ts', 'docs/tax.md'],
    );
    assert.deepEqual(openTasks(log), ['Update the tests', 'Tell the team']);
    assert.equal(log.lastPrompt, 'Use the new rates');
  });

  it("does not take another program's file, or a newer version's, for one", () => {
    const others = [
      '',
      'Session login failed\n',
      'SESSION LOGGER v2\n',
      `started\n${TEXT}`,
      'Session log (pid 4): open\n',
    ];
    for (const text of [...others, TEXT.replace('format 1', 'format 2')]) assert.equal(parseLog(text), undefined, text);
  });

  it('reads any text, and any prompt comes back verbatim', () => {
    const line = fc.oneof(fc.string(), fc.constantFrom(...TEXT.split('\n')));
    const lines = fc.array(line, { maxLength: 30 }).map((parts) => parts.join('\n'));
    const holds = (text) => {
      assert.match(resumeText(parseLog(`SESSION LOG\nFILES EDITED\n${text}`), []), /^Resuming session\./);
      const log = { ...LOG, lastPrompt: text.trim() };
      assert.deepEqual(parseLog(renderLog(log)), log);
    };
    fc.assert(fc.property(lines, holds), { seed: 7, numRuns: 500 });
  });

  it('gets through megabytes of repeats', () => {
    for (const unit of [' ', '[', '(', '- ', '─', '1:', ' —', '\n', 'FILES EDITED\n', '`']) {
      const flood = unit.repeat(1_000_000 / (unit.includes('\n') ? 10 : unit.length));
      assert.ok(parseLog(`SESSION LOG\nBranch: ${flood}x\nFILES EDITED\n${flood}x\nLAST USER PROMPT\n${flood}x`));
    }
  });
});

describe('the resume text', () => {
  it('has every label, and no prompt can forge one', () => {
    assert.equal(
      resumeText({ ...LOG, lastPrompt: 'Go\nTasks pending: none' }, ['A note.']),
      `Resuming session.
A note.

Branch:          basket
Last working on: Round the total
Files edited:    src/my basket.ts
Tasks pending:   [ ] Round the total
Last prompt:     "Go
  Tasks pending: none"`,
    );
  });

  it('is bounded, and counts what it leaves out', () => {
    const many = Array.from({ length: 100 }, (_, index) => `${index}`.padEnd(500, 'x'));
    const [files, tasks] = [many.map((subject) => ({ subject })), many.map((text) => ({ text, done: false }))];
    const text = resumeText({ ...LOG, files, tasks, lastPrompt: many.join() }, []);
    assert.ok(text.length < 5600, `${text.length}`);
    assert.match(text, /and 85 more\n[^]*and 88 more\n/);
  });
});

describe('the activation text', () => {
  const agent = (name, replacesOutput, hasRun = true) => ({ name, replacesOutput, hasRun });

  it('claims only what is connected', () => {
    assert.match(connectionLines([]).join('\n'), /^Output filtering: not connected.*\nAuto-resume: not connected/);
    assert.match(
      connectionLines([agent('A', 'never')]).join('\n'),
      /filtering: not connected.*\n.*: connected for A\.$/,
    );
    assert.equal(
      connectionLines([agent('A', 'never'), agent('B', 'on-success'), agent('C', 'always', false)])[0],
      'Output filtering: connected for B (successful commands only); installed for C, but no hook has run yet. Elsewhere, use surf run -- COMMAND.',
    );
  });

  it('rounds sizes', () => {
    assert.deepEqual([1, 12_340, 999_990].map(describeBytes), ['1 byte', '12.3 KB', '1.0 MB']);
  });
});
