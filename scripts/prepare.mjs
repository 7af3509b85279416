// Readies dist/ for shipping. npm runs this on an install in the checkout, a pack, and an install from a git URL.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

// On `npm install --global GIT_URL`, npm prepares its temporary clone with an inner install that is global too.
// That installs no build tools, and leaves a link to the clone where the package is about to be unpacked.

function removeLinkToClone() {
  const { _PACOTE_NO_PREPARE_: isInnerInstall, npm_config_global_prefix: prefix } = process.env;
  if (!isInnerInstall || !prefix) return;
  const { name } = JSON.parse(readFileSync('package.json', 'utf8'));
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(place) || realpathSync(place) !== realpathSync('.')) return;
  unlinkSync(place);
  mkdirSync(place);
}

removeLinkToClone();
if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --location=project --prefix . --include=dev --ignore-scripts', { stdio: 'inherit' });
}
for (const script of ['scripts/build.mjs', 'scripts/notices.mjs']) {
  execFileSync(process.execPath, [script], { stdio: 'inherit' });
}
