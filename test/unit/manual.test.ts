import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SETTING_TABLE } from '../../src/base/settings';
import { COMMAND_GROUPS } from '../../src/surfaces/cli/commands';
import { CONTRIBUTES } from '../../src/surfaces/editor/contributes';
import { deadLinks, readerOf } from '../support/links';
import { PROJECT } from '../support/sandbox';

const read = readerOf(PROJECT);
const filesIn = (folders, pattern) =>
  folders
    .flatMap((folder) => readdirSync(join(PROJECT, folder), { recursive: true }).map((path) => `${folder}/${path}`))
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => pattern.test(path));
const MANUAL = ['README.md', 'CHANGELOG.md', ...filesIn(['docs'], /\.md$/)];
const matches = (pattern, pages = MANUAL) => pages.flatMap((page) => [...read(page).matchAll(pattern)]);

describe('the manual', () => {
  it('has no dead link, picture or anchor, and neither has any other page', () => {
    assert.deepEqual(deadLinks([...MANUAL, ...filesIn(['src', 'plugin', 'media'], /\.md$/)], read), []);
  });

  it('is checked by a search that finds each kind of dead link', () => {
    const pages = {
      'a/b.md': '# It\n[1](#it) [2](#gone) [3](../c.md#the-end) [4](../c.md#it) ![5](d.png)',
      'c.md': '# The `end`',
    };
    assert.deepEqual(
      deadLinks(['a/b.md'], (path) => pages[path]),
      ['a/b.md: #gone', 'a/b.md: ../c.md#it', 'a/b.md: d.png'],
    );
  });

  it("has each page that the code's comments name", () => {
    const code = ['.dependency-cruiser.cjs', ...filesIn(['src', 'scripts', 'test/bench'], /\.(ts|mjs|md)$/)];
    const named = matches(/(?<![\w/.])docs\/[\w-]+\.md/g, code).map(([path]) => path);
    assert.deepEqual(
      named.filter((path) => !MANUAL.includes(path)),
      [],
    );
  });

  it('names only commands, options, settings and tools that exist', () => {
    const commands = Object.values(COMMAND_GROUPS).flat();
    const calls = matches(/(?:^ *|`|\| )surf ([a-z][^`#\n]*)/gm).map(([, call]) => call.split(' -- ')[0].trim());
    const isKnown = (call) => {
      const options = [...call.matchAll(/ --([\w-]+)/g)].map(([, option]) => option);
      const named = commands.filter(({ name }) => `${call} `.startsWith(`${name} `));
      return named.some((command) => options.every((option) => option in command.options));
    };
    assert.deepEqual(
      calls.filter((call) => !isKnown(call)),
      [],
    );

    const known = [
      ...Object.keys(SETTING_TABLE).map((key) => `contextSurf.${key}`),
      ...CONTRIBUTES.commands.map(({ command }) => command),
      ...CONTRIBUTES.views.contextSurf.map(({ id }) => id),
      ...CONTRIBUTES.languageModelTools.map(({ name }) => name),
    ];
    const names = matches(/`(contextSurf\.[\w.]+|surf_\w+)`/g).map(([, name]) => name);
    assert.deepEqual(
      names.filter((name) => !known.includes(name)),
      [],
    );
  });
});
