import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { PROJECT } from '../../support/sandbox';

/** Puts the built extension where an installed one would be, with these changes to its manifest. */
export function copyContextSurf(extensions, changes) {
  const folder = join(extensions, 'context-surf');
  const parts = ['dist', 'media', 'plugin'].filter((part) => existsSync(join(PROJECT, part)));
  for (const part of parts) cpSync(join(PROJECT, part), join(folder, part), { recursive: true });
  const manifest = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, ...changes }));
}

const keepDirname = {
  name: 'keep-dirname',
  setup: (bundler) =>
    bundler.onLoad({ filter: /[\\/]test[\\/].*\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('__dirname', JSON.stringify(dirname(path))),
      loader: 'ts',
    })),
};

/**
 * Builds the extension that runs the suites and offers the scripted model. VS Code's own `extensionTestsPath`
 * would do less: it refuses to show dialogs, and does not apply to an installed .vsix.
 */
export async function buildDriver(extensions, suites, run) {
  const folder = join(extensions, 'test-driver');
  mkdirSync(folder, { recursive: true });
  cpSync(join(__dirname, '../driver/manifest.json'), join(folder, 'package.json'));
  symlinkSync(join(PROJECT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  writeFileSync(join(folder, 'run.json'), JSON.stringify(run));
  const loaders = suites.map((file) => `() => require(${JSON.stringify(file)})`);
  await build({
    stdin: {
      contents: `exports.activate = (context) => require('../driver/activate').activate(context, [${loaders}]);`,
      resolveDir: __dirname,
    },
    outfile: join(folder, 'main.js'),
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['vscode', 'mocha', 'playwright-core'],
    sourcemap: 'external',
    sourcesContent: false,
    plugins: [keepDirname],
    logLevel: 'silent',
  });
}
