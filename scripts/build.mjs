// Bundles each src/surfaces/**/main.ts into dist/**/main.js.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

/** The bundles that start anew for every use, each with its commands that have a bundle of their own. */
const LAUNCHED = { cli: ['status'] };

const entries = readdirSync('src', { recursive: true })
  .filter((file) => /^(?:\w+-)?main\.ts$/.test(basename(file)))
  .map((file) => join('src', file));
/** The hook loads these only when it needs them: its full call, and the code of the one agent that calls it. */
const hookParts = [
  { in: 'src/surfaces/hook/answer.ts', out: 'hook/answer' },
  ...readdirSync('src/agents')
    .filter((id) => existsSync(`src/agents/${id}/agent.ts`))
    .map((id) => ({ in: `src/agents/${id}/agent.ts`, out: `hook/agents/${id}` })),
];
const runsInPage = (entry) => entry.startsWith(join('src', 'surfaces', 'webview'));
const digestOf = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);

const shared = {
  bundle: true,
  minify: true,
  // jsonc-parser's CommonJS build hides its requires from bundlers.
  mainFields: ['module', 'main'],
  logLevel: 'warning',
};
/** Each `import * as vscode` would copy the whole API at activation, but what a module inherits is not copied. */
const inheritedApi = {
  name: 'inherited-api',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/ }, ({ namespace }) =>
      namespace === 'api' ? { path: 'vscode', external: true } : { path: 'vscode', namespace: 'api' },
    );
    bundler.onLoad({ filter: /^vscode$/, namespace: 'api' }, () => ({
      contents: `module.exports = Object.create(require('vscode'));`,
    }));
  },
};
/** jsonc-parser's formatter builds a table of indentations as it loads, even where nothing formats. */
const unusedTable = {
  name: 'unused-table',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/string-intern$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, `${path}.js`),
      sideEffects: false,
    }));
  },
};
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  plugins: [inheritedApi, unusedTable],
  // `import()` of a built-in module becomes `require`, which spares starting Node's module loader.
  // Without templates, whose raw text cannot be escaped, a bundle can be made ASCII.
  supported: { 'dynamic-import': false, 'template-literal': false },
};
const intoDist = { outbase: 'src/surfaces', outdir: 'dist' };

/** Changes with any code that fills the read cache, and so retires the entries of other builds. */
async function readCodeDigest() {
  const entryPoints = ['src/record/stored-record.ts', 'src/record/catalogue.ts', 'src/surfaces/hook/answer.ts'];
  const { outputFiles } = await build({ ...forNode, outdir: 'dist', entryPoints, write: false });
  return digestOf(outputFiles.map((file) => file.text).join());
}

/** ASCII loads without decoding. esbuild escapes strings itself, but not regular expressions or comments. */
function toAscii(code) {
  const escape = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return code.replace(/\\\\|\\?([\u0080-\uffff])/g, (match, char) => (char ? escape(char) : match));
}

/** Turns `main.js` into a `bundle.js` that the code cache can run, and `status-main.js` into `status-bundle.js`. */
function toBundle(main) {
  const code = toAscii(readFileSync(main, 'utf8').replace(/^#!.*\n/, ''));
  const bundle = `(function(exports,require,module,__filename,__dirname){${code}\n})`;
  const file = main.replace(/main\.js$/, 'bundle.js');
  rmSync(main);
  writeFileSync(file, bundle);
  return JSON.stringify([basename(file), digestOf(bundle)]);
}

async function addLauncher([name, commands]) {
  const main = join('dist', name, 'main.js');
  const choices = commands.map(
    (command) => `process.argv[2] === '${command}' ? ${toBundle(join('dist', name, `${command}-main.js`))} :`,
  );
  const contents = `#!/usr/bin/env node
    const [name, digest] = ${choices.join('')} ${toBundle(main)};
    const file = require('node:path').join(__dirname, name);
    require('./code-cache').launch({ file, digest, module: self, require: selfRequire });`;
  // The bundler would replace the two names, were it to see them.
  const banner = { js: 'const self=module,selfRequire=require;' };
  await build({ ...forNode, stdin: { contents, resolveDir: 'src/base' }, banner, outfile: main });
  chmodSync(main, 0o755);
}

rmSync('dist', { recursive: true, force: true });
const define = { READ_CODE_DIGEST: JSON.stringify(await readCodeDigest()) };
await Promise.all([
  build({
    ...forNode,
    ...intoDist,
    entryPoints: [...entries.filter((entry) => !runsInPage(entry)), ...hookParts],
    define,
  }),
  build({ ...shared, ...intoDist, entryPoints: entries.filter(runsInPage), platform: 'browser', format: 'iife' }),
]);
await Promise.all(Object.entries(LAUNCHED).map(addLauncher));
// A copy of dist stays CommonJS under any package.json, and Node's search for one ends here.
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
