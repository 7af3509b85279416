// Bundles each src/surfaces/**/main.ts into dist/**/main.js. The hook and the command line start anew for every use,
// so their main.js is tiny and loads only the part that a call needs.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const SURFACES = join('src', 'surfaces');
const mains = readdirSync(SURFACES, { recursive: true })
  .filter((file) => basename(file) === 'main.ts')
  .map((file) => join(SURFACES, file));
const runsInPage = (entry) => entry.startsWith(join(SURFACES, 'webview'));

const agentIds = readdirSync('src/agents').filter((id) => existsSync(`src/agents/${id}/agent.ts`));
const parts = [
  { in: 'src/surfaces/hook/answer.ts', out: 'hook/answer' },
  ...agentIds.map((id) => ({ in: `src/agents/${id}/agent.ts`, out: `hook/agents/${id}` })),
];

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

/** Importing `node:process` would read each of its fields. On Windows, reading an empty console's title aborts Node. */
const globalProcess = {
  name: 'global-process',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:process$/ }, ({ path }) => ({ path, namespace: 'global' }));
    bundler.onLoad({ filter: /./, namespace: 'global' }, () => ({ contents: 'export default process;' }));
  },
};

const shared = {
  bundle: true,
  minify: true,
  // jsonc-parser's CommonJS build hides its requires from bundlers.
  mainFields: ['module', 'main'],
  outbase: SURFACES,
  outdir: 'dist',
  logLevel: 'warning',
};
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  plugins: [inheritedApi, globalProcess],
  // `import()` of a built-in module becomes `require`, which spares starting Node's module loader.
  supported: { 'dynamic-import': false },
};

/** Changes with the code, and so retires what other builds stored. */
async function readCodeDigest() {
  const entryPoints = ['src/surfaces/hook/answer.ts', 'src/surfaces/cli/all.ts'];
  const { outputFiles } = await build({ ...forNode, entryPoints, write: false });
  return createHash('sha256')
    .update(outputFiles.map((file) => file.text).join())
    .digest('hex')
    .slice(0, 12);
}

rmSync('dist', { recursive: true, force: true });
const define = { READ_CODE_DIGEST: JSON.stringify(await readCodeDigest()) };
await Promise.all([
  build({ ...forNode, define, entryPoints: [...mains.filter((entry) => !runsInPage(entry)), ...parts] }),
  // `surf status --watch` runs from the full bundle, so this one never loads the watcher.
  build({ ...forNode, define, entryPoints: ['src/surfaces/cli/status.ts'], external: ['chokidar'] }),
  build({ ...shared, entryPoints: mains.filter(runsInPage), platform: 'browser', format: 'iife' }),
]);
chmodSync('dist/cli/main.js', 0o755);
// A copy of dist stays CommonJS under any package.json, and Node's search for one ends here.
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
