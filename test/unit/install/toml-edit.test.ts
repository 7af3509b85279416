import assert from 'node:assert/strict';
import fc from 'fast-check';
import { addTomlTable, parseToml, removeTomlTable } from '../../../src/install/text-edits';

const add = (text) => addTomlTable({ text, insertions: [] }, 'servers', 'ours', { command: 'C:\\a "b"' }).text;
const remove = (text) => removeTomlTable(text, 'servers', 'ours');

describe('editing TOML', () => {
  it('appends a table with the line ends of the file, and removes it again', () => {
    const text = '# mine\r\n[servers.other]\r\ncommand = "x"\r\n';
    assert.doesNotMatch(add(text), /[^\r]\n/);
    assert.equal(parseToml(add(text)).servers.ours.command, 'C:\\a "b"');
    assert.equal(remove(add(text)), text);
  });

  it('removes the tables below ours, and keeps the comment of the next', () => {
    const text =
      'a = 1\n\n[servers."ours"]\nargs = [\n  "x",\n]\n[servers.ours.env]\nA = "1"\n\n# next\n[servers.ours-2]\n';
    assert.equal(remove(text), 'a = 1\n\n# next\n[servers.ours-2]\n');
  });

  it('refuses what it cannot do exactly', () => {
    assert.throws(() => add('servers = { other = { command = "x" } }\n'), /inline/);
    assert.throws(() => remove('[servers]\nours = { command = "x" }\n'), /by hand/);
    assert.throws(() => remove('note = """\n[servers.ours]\nkept\n[b]\n"""\n[servers.ours]\n'), /by hand/);
  });

  it('names the line of a fault, and quotes nothing', () => {
    assert.throws(() => parseToml('a = 1\nkey = hidden'), /^Error: it does not parse \(invalid TOML on line 2\)$/);
  });

  it('keeps every other value, wherever ours lies', () => {
    const lines = fc.shuffledSubarray([
      '# c',
      '',
      'a = 1',
      'b = [\n[1],\n]',
      '[t]',
      '[servers.x]',
      '[[u]]',
      'c = "[servers.ours]"',
    ]);
    const property = fc.property(lines, fc.constantFrom('', '\n[later]\nd = 1\n'), (chosen, later) => {
      const text = chosen.join('\n');
      assert.deepEqual(parseToml(remove(add(text) + later)), parseToml(text + later));
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });

  it('copes with megabytes of comments and blank space', () => {
    const text = `${'# [\n'.repeat(2e5)}[${' '.repeat(1e6)}t]\n`;
    assert.equal(remove(add(text)), text);
  });
});
