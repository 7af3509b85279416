import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { deadLinks } from '../support/links';
import { PROJECT } from '../support/sandbox';
import { OLDEST } from './editors';
import { filesIn } from './vsix';

const VSIX = process.env.SURF_TEST_VSIX;
const RUNS_OR_EXPLAINS = [
  /^dist\/(?:cli\/status|hook\/(?:answer|agents\/[\w-]+))\.js$/,
  /^(package\.json|readme\.md|changelog\.md|license\.txt)$/,
  /^dist\/(package\.json|third-party-notices\.txt|.+\/main\.js|webview\/.+\.css)$/,
  /^(docs|media|plugin)\//,
];

describe('the .vsix', () => {
  let files, manifest;
  before(async () => {
    files = await filesIn(VSIX);
    manifest = JSON.parse(files.get('package.json'));
  });

  it('is under 2 MB', () => {
    const { size } = statSync(VSIX);
    assert.ok(size < 2_000_000, `It has ${size} bytes.`);
  });

  it('holds only what runs, and its documents', () => {
    const others = [...files.keys()].filter((path) => !RUNS_OR_EXPLAINS.some((pattern) => pattern.test(path)));
    assert.deepEqual(others, []);
  });

  it('holds every bundle, and every file that its manifest names', () => {
    const bundles = readdirSync(join(PROJECT, 'src/surfaces'), { recursive: true })
      .filter((path) => basename(path) === 'main.ts')
      .map((path) => `dist/${path.replaceAll('\\', '/').replace(/ts$/, 'js')}`);
    const named = JSON.stringify(manifest).match(/(?<="(\.\/)?)(dist|media|plugin)\/[^"]+/g);
    const others = [
      'dist/cli/status.js',
      'dist/hook/answer.js',
      'dist/hook/agents/claude-code.js',
      'dist/package.json',
      'media/demo/session.jsonl',
      'media/demo/fresh.jsonl',
    ];
    const documents = ['readme.md', 'changelog.md', 'license.txt'];
    const missing = [...bundles, ...named, ...others, ...documents].filter((path) => !files.has(path.toLowerCase()));
    assert.deepEqual(missing, []);
  });

  it('holds the whole plugin, with a script that can be started', () => {
    const plugin = join(PROJECT, 'plugin');
    const paths = readdirSync(plugin, { recursive: true }).filter((path) => statSync(join(plugin, path)).isFile());
    const missing = paths.filter((path) => !files.has(`plugin/${path.replaceAll('\\', '/').toLowerCase()}`));
    assert.deepEqual(missing, []);
    // A zip's directory has each file's mode 6 bytes before its name.
    const zip = readFileSync(VSIX);
    const names = [...zip.toString('latin1').matchAll(/extension\/plugin\/scripts\/start(?!\.cmd)/g)];
    assert.ok(zip.readUInt16LE(names.at(-1).index - 6) & 0o100);
  });

  it('gives the licences of what is bundled, and not of the build tools', () => {
    const notices = String(files.get('dist/third-party-notices.txt'));
    assert.match(notices, /^valibot \S+ \(MIT\)\n\nMIT License/m);
    assert.match(notices, /^js-yaml /m);
    assert.doesNotMatch(notices, /^(esbuild|mocha) /m);
  });

  it('holds the manual and its pictures, with no dead link', () => {
    assert.match(String(files.get('readme.md')), /!\[.*\]\(docs\/images\//);
    const pages = [...files.keys()].filter((path) => path.endsWith('.md'));
    assert.deepEqual(
      deadLinks(pages, (path) => files.get(path)?.toString()),
      [],
    );
  });

  it('has no path of the machine that built it', () => {
    const leaking = [...files].filter(([, content]) => content.includes(join(PROJECT, 'node_modules')));
    assert.deepEqual([...new Map(leaking).keys()], []);
  });

  it('declares the oldest VS Code in which it is tested', () => {
    assert.equal(manifest.engines.vscode, `^${OLDEST.vscode.replace(/\d+$/, '0')}`);
  });
});
