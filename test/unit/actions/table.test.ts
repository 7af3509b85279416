import assert from 'node:assert/strict';
import { contributes } from '../../../package.json';
import { defineAction, runAction } from '../../../src/actions/action';
import { field } from '../../../src/actions/input';
import {
  block,
  briefReport,
  commandOffer,
  fileItem,
  layOut,
  reportText,
  textAroundFile,
} from '../../../src/actions/report';
import { ACTIONS } from '../../../src/actions/table';
import { TOOLS } from '../../../src/actions/tools';
import { commandGroupsOf, parseCall } from '../../../src/surfaces/cli/parse';

const repeated = (names) => names.filter((name, index) => names.indexOf(name) !== index);

describe('the table of actions', () => {
  it('uses each name once on each surface', () => {
    assert.deepEqual(repeated(ACTIONS.map(({ name }) => name)), []);
    assert.deepEqual(repeated(TOOLS.map(({ name }) => name)), []);
    assert.deepEqual(repeated(contributes.commands.map(({ command }) => command)), []);
    const slashCommands = new Set(ACTIONS.flatMap(({ chat }) => chat?.name ?? []));
    assert.deepEqual(
      contributes.chatParticipants[0].commands.map(({ name }) => name).sort(),
      [...slashCommands].sort(),
    );
  });

  it('has a question for the user before each tool that writes, and before no other', () => {
    const names = (fits) => TOOLS.filter(fits).map(({ name }) => name);
    assert.deepEqual(
      names(({ confirmation }) => confirmation),
      names(({ action }) => action.writes),
    );
  });
});

describe('an action', () => {
  const action = defineAction({
    name: 'toy',
    summary: 'Play',
    input: {
      id: field.argument('ID'),
      text: field.optionalArgument('TEXT…'),
      dryRun: field.flag('Only show it'),
      times: field.count('How often', 1),
      secret: field.hidden(),
    },
    writes: true,
    onlyReads: ({ dryRun }) => dryRun,
    run(input, context) {
      context.warn('It is a toy.');
      return { data: input, report: { headline: 'Played.' } };
    },
  });

  it('gets its input from the command line, checked', () => {
    const [command] = commandGroupsOf({ Toys: [action] }).Toys;
    const input = parseCall(command, ['a', 'b', 'c', '--dry-run', '--times', '2']);
    assert.deepEqual(input, { id: 'a', text: 'b c', dryRun: true, times: 2, json: undefined });
    assert.throws(() => parseCall(command, []), /ID is missing/);
    assert.throws(() => parseCall(command, ['a', '--times', '0']), /at least 1/);
    assert.throws(() => parseCall(command, ['a', '--secret']), /Unknown option/);
  });

  it('only reads in an untrusted workspace, and reports its warnings', async () => {
    const untrusted = { surface: 'chat', isTrusted: false };
    await assert.rejects(runAction(action, { id: 'a' }, untrusted), /not trusted/);
    const { report } = await runAction(action, { id: 'a', dryRun: true }, untrusted);
    assert.deepEqual(report, { headline: 'Played.', warnings: ['It is a toy.'] });
  });
});

describe('a report', () => {
  const report = {
    title: 'Toys',
    headline: 'Two are left',
    reason: 'one broke',
    blocks: [
      ...block.lines([{ label: 'Box', text: 'red' }], { indent: 2, labelWidth: 8 }),
      ...block.list('Toys', ['a\nball', 'a kite'], 1),
      ...block.list('Empty', []),
      ...block.offers(commandOffer('Play', 'play')),
      ...block.verbatim('Tidy up.', true),
    ],
  };

  it('is plain text without its title and offers', () => {
    const rest = '\n\nToys:\n- a ball\n- and 1 more\n\n---\nTidy up.';
    assert.equal(reportText(report), `Two are left (one broke).\n  Box:    red${rest}`);
    assert.equal(reportText(report, true), `Two are left (one broke).\nBox: red${rest}`);
    assert.equal(reportText(briefReport('Done', [false, 'well'])), 'Done\n  well');
  });

  it('has one heading where there are headings', () => {
    const { heading, paragraphs, blocks } = layOut({ ...report, warnings: ['Mind the step.'] });
    assert.deepEqual([heading, paragraphs], ['Toys', ['Two are left', 'Why: one broke.']]);
    assert.deepEqual(
      blocks.flatMap(({ title }) => title ?? []),
      ['Warnings'],
    );
  });

  it("has a place for a file's link in a line", () => {
    assert.deepEqual(textAroundFile(fileItem('Wrote a.md today', '/x/a.md', 'a.md')), ['Wrote ', ' today']);
  });
});
