import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { contributes } from '../../package.json';
import { COMMAND_GROUPS } from '../../src/surfaces/cli/commands';
import { FORMATS } from '../compatibility/stored-sample';
import { fixture } from '../support/sandbox';

const LIST = fixture('public-names.txt');
const KEY_DEPTH = 3;

function declaredNames() {
  const commands = Object.values(COMMAND_GROUPS).flat();
  return [
    ...commands.flatMap(({ name, options = {} }) => [
      `surf ${name}`,
      ...Object.keys(options).map((flag) => `surf ${name} --${flag}`),
    ]),
    ...contributes.commands.map(({ command }) => `command ${command}`),
    ...Object.keys(contributes.configuration.properties).map((key) => `setting ${key}`),
    ...Object.values(contributes.views).flatMap((views) => views.map(({ id }) => `view ${id}`)),
    ...contributes.chatParticipants.flatMap(({ name, commands }) =>
      commands.map((command) => `@${name} /${command.name}`),
    ),
    ...contributes.languageModelTools.flatMap(({ name, inputSchema }) => [
      `tool ${name}`,
      ...Object.keys(inputSchema.properties ?? {}).map((input) => `tool ${name} ${input}`),
    ]),
  ];
}

function keysOf(value, path = []) {
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, path));
  if (typeof value !== 'object' || value === null || path.length === KEY_DEPTH) return [];
  return Object.entries(value).flatMap(([key, item]) => [[...path, key].join('.'), ...keysOf(item, [...path, key])]);
}

function printedNames() {
  const box = FORMATS.restore(fixture('stored', '0.1.0.json'));
  const [{ path }] = box.surfJson(['handoff', 'list']).handoffs;
  const own = ['--session', 'source-session'];
  const ofSession = [
    'status',
    'assess',
    'canary install',
    'anchor',
    'rules',
    'signal',
    'finish',
    'checkpoint',
    'handoff write',
  ];
  const calls = {
    ...Object.fromEntries(
      ['handoff list', 'handoff transfers', 'mode', 'resume', 'insights'].map((name) => [name, []]),
    ),
    ...Object.fromEntries(ofSession.map((name) => [name, own])),
    recall: [...own, '--turn', '1'],
    'handoff validate': [path],
    'handoff verify': [path],
    'archive-plan': ['--goal-status', 'none'],
    'archive-result': ['--goal-status', 'none'],
  };
  return Object.entries(calls).flatMap(([name, args]) =>
    keysOf(box.surfJson([...name.split(' '), ...args])).map((key) => `json ${name}: ${key}`),
  );
}

describe('the public names', () => {
  after(FORMATS.removePlace);

  it('all still exist, and each new one is listed', () => {
    const current = new Set([...declaredNames(), ...printedNames()]);
    const listed = new Set(readFileSync(LIST, 'utf8').split('\n').filter(Boolean));
    assert.deepEqual(
      [...listed].filter((name) => !current.has(name)),
      [],
      'A released name must keep working.',
    );
    if (process.env.SURF_TEST_ADD_NAMES) return writeFileSync(LIST, `${[...current].sort().join('\n')}\n`);
    assert.deepEqual(
      [...current].filter((name) => !listed.has(name)),
      [],
      'Run this test with SURF_TEST_ADD_NAMES=1 to list new names.',
    );
  });
});
