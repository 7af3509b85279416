import assert from 'node:assert/strict';
import { planCandidates } from '../../../src/anchor/edit';
import { planProgress } from '../../../src/anchor/messages';
import { openWork, parsePlan } from '../../../src/anchor/plan';
import { readAnchor } from '../../../src/anchor/read-anchor';
import { readOutline, wrapForeign } from '../../../src/handoff/parse';
import { viewOfFile } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

const open = (text, todos = []) => openWork(parsePlan(text), todos).map((item) => `${item.status}: ${item.text}`);

describe("Kiro's tasks", () => {
  const TASKS = `# Implementation Plan
- [x] 1. Model
- [ ] 2. Coupons
  - [-] 2.1 Parse codes
    - Trim them
    - _Requirements: 1.2_
  - [ ]* 2.2 Property tests
  - [~] 2.3 Apply codes
- [ ]\\* 3. Benchmarks
  - [ ] Small carts
- [ ] 3.1 Large carts
- [-]* 4. Fuzzing
- [-] 5. ~~Gift cards~~
- [ ] *Release* notes
`;

  it('are open when started or queued, and not while optional', () => {
    assert.deepEqual(open(TASKS), [
      'pending: 2. Coupons',
      'in-progress: 2.1 Parse codes',
      'pending: 2.3 Apply codes',
      'in-progress: 4. Fuzzing',
      'pending: *Release* notes',
    ]);
    assert.equal(planProgress(parsePlan(TASKS)), '2 of 7 done, and 4 optional');
  });

  it('are told from the other documents of a spec, and from other specs', async () => {
    const box = sandbox().enter();
    const files = ['agents/tasks.md', 'price-plans/design.md', 'price-plans/tasks.md'].map(
      (name) => `.kiro/specs/${name}`,
    );
    const session = claudeSession(box).prompt(`Carry out ${files[0]}`);
    for (const file of files) box.write(file, TASKS);
    assert.deepEqual(planCandidates(await viewOfFile(session.file)), [files[0], files[2]]);
    for (const file of files) session.read(file);
    assert.equal(readAnchor(await viewOfFile(session.file)).plan.name, files[0]);
  });
});

describe("GSD's files", () => {
  const PLAN = `---
phase: 02-coupons
---
<objective>
Let a buyer enter a code.

Purpose: more sales
</objective>
<tasks>
<task type="auto" tdd="true">
  <name>Task 1: Parse Map<string, Code> & trim</name>
  <action>
1. Read
- [ ] Trim
  </action>
</task>
<!--
<task><name>Dropped</name></task>
-->
<task type="checkpoint:decision" gate="blocking">
  <decision>Stack codes or not</decision>
  <options><option id="a"><name>Stack</name></option></options>
</task>
<task type="checkpoint:human-verify"><what-built>The form</what-built></task>
</tasks>
<verification>
Before the end:
- [ ] The build passes
</verification>
<success_criteria>A code lowers the total</success_criteria>
`;

  it('give the tasks as the work, and the checks as criteria', () => {
    const { title, items, criteria } = parsePlan(PLAN);
    assert.deepEqual(
      [title, items.map(({ line, text }) => `${line} ${text}`), criteria.map(({ text }) => text)],
      [
        'Let a buyer enter a code.',
        [
          '10 Task 1: Parse Map<string, Code> & trim',
          '20 Decide: Stack codes or not',
          '24 Have the user verify: The form',
        ],
        ['The build passes', 'A code lowers the total'],
      ],
    );
    assert.deepEqual(open('<feature>\n<name>Rounding</name>\n</feature>'), ['unknown: Rounding']);
  });

  it('are not seen in an example or a mention', () => {
    const plan = '- [ ] Parse <task> tags\n```\n<task><name>Example</name></task>\n```';
    assert.deepEqual(open(plan), ['pending: Parse <task> tags']);
  });

  it('count a plan as done once its summary is written', async () => {
    const box = sandbox().enter();
    const [plan, summary] = ['PLAN', 'SUMMARY'].map((name) => `.planning/phases/02-price-plans/02-01-${name}.md`);
    box.write(plan, PLAN);
    const session = claudeSession(box).prompt('Go').read(plan);
    const anchor = async () => readAnchor(await viewOfFile(session.file));
    assert.equal((await anchor()).openItems.length, 3);
    box.write(summary, '# Done');
    session.edit(summary);
    const after = await anchor();
    assert.deepEqual([after.plan.name, after.openItems, planProgress(after.plan)], [plan, [], '3 of 3 done']);
  });

  it('hand each tag of .continue-here.md to its part', () => {
    const text = `---
phase: 02-coupons
task: 2
total_tasks: 3
---
# BLOCKING CONSTRAINTS — Read first
- Keep the old codes
## Critical Anti-Patterns
Caching the total
<current_state>
## Next door
Codes parse.
</current_state>
<decisions_made>
- No stacking
</decisions_made>
<details>
More
</details>
<next_action>Apply a code in cart.ts</next_action>
`;
    const { parts } = wrapForeign(readOutline(text), '.continue-here.md');
    const quotes = (name) => parts[name].map(({ text }) => text);
    assert.deepEqual(
      [parts.info[0].text, ...['next', 'pending', 'failures', 'constraints'].map(quotes)],
      [
        '“Phase 02-coupons, task 2 of 3”',
        ['Apply a code in cart.ts'],
        ['## Next door\nCodes parse.'],
        ['Caching the total'],
        ['- Keep the old codes', '- No stacking\n\n<details>\nMore\n</details>'],
      ],
    );
  });

  it('survive the largest documents of tags', () => {
    for (const unit of ['<task>', '<task ', '<!--\n', '<next_action>\n', '<task>\n<name>', '<verification>\n']) {
      const text = `${unit.repeat(5e5 / unit.length)}</x>`;
      assert.ok(parsePlan(text).items.every(({ done }) => !done));
      assert.deepEqual(readOutline(text).sections, []);
    }
  });
});
