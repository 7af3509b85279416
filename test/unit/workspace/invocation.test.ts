import assert from 'node:assert/strict';
import fc from 'fast-check';
import { SurfError } from '../../../src/base/errors';
import { invocationOf } from '../../../src/base/programs';

const NPM = 'C:\\Users\\Ana B\\npm';
const NODE = 'C:\\Program Files\\nodejs\\node.exe';
const SCRIPT = `${NPM}\\node_modules\\agent\\cli.js`;
const PROMPT = '# Packet\n"%PATH%" & more';

const windows = (launcher, files = [SCRIPT]) => ({
  isWindows: true,
  exists: (path) => files.includes(path),
  readText: () => launcher,
  findNode: () => NODE,
});
const behind = (...system) => invocationOf(`${NPM}\\agent.CMD`, [PROMPT], windows(...system));

describe('starting a program on Windows', () => {
  it('starts the script behind a launcher, with the packet whole', () => {
    const launchers = [
      '@ECHO off\r\nIF EXIST "%dp0%\\node.exe" (\r\n SET "_prog=%dp0%\\node.exe"\r\n)\r\n"%_prog%"  "%dp0%\\node_modules\\agent\\cli.js" %*\r\n',
      '@IF EXIST "%~dp0\\node.exe" (\n "%~dp0\\node.exe"  "%~dp0\\..\\npm\\node_modules\\agent\\cli.js" %*\n)',
    ];
    for (const launcher of launchers) assert.deepEqual(behind(launcher), { program: NODE, args: [SCRIPT, PROMPT] });
    assert.equal(behind(launchers[0], [SCRIPT, `${NPM}\\node.exe`]).program, `${NPM}\\node.exe`);
  });

  it("keeps node's own options", () => {
    const { args } = behind('"%_prog%" --no-warnings=DEP0040 "%dp0%\\node_modules\\agent\\cli.js" %*');
    assert.deepEqual(args, ['--no-warnings=DEP0040', SCRIPT, PROMPT]);
  });

  it('starts a native program directly', () => {
    const program = `${NPM}\\bin\\agent.exe`;
    for (const launcher of ['CALL :find_dp0\r\n"%dp0%\\bin\\agent.exe"   %*\r\n', '@"%~dp0\\bin\\agent.exe" %*']) {
      assert.deepEqual(behind(launcher, [program]), { program, args: [PROMPT] });
    }
  });

  it('refuses a launcher that it cannot see through', () => {
    const refuses = (launcher) => assert.throws(() => behind(launcher, []), /would cut the packet/);
    fc.assert(fc.property(fc.string(), refuses), { seed: 4 });
    for (const unit of [' ', ' -a', ' "%dp0%', '"%~dp0\\gone.js" %*']) refuses(unit.repeat(1e6 / unit.length));
  });

  it('refuses a command line that is too long once quoted', () => {
    const start = (prompt) => invocationOf('C:\\agent.exe', [prompt], windows(''));
    assert.equal(start('😀'.repeat(15_000)).args[0].length, 30_000);
    assert.throws(() => start('\\"'.repeat(9000)), SurfError);
  });
});
