import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { readZip } from '@vscode/vsce/out/zip';
import { sandbox } from '../support/sandbox';

const FOLDER = 'extension/';

/** The extension's files by path. vsce reads the paths in lower case. */
export async function filesIn(vsix) {
  const entries = [...(await readZip(vsix, (path) => path.startsWith(FOLDER)))];
  return new Map(entries.map(([path, content]) => [path.slice(FOLDER.length), content]));
}

/** Runs at the top of the bundle, so that all of it sees an editor like the forks that have no chat. */
const HIDE_CHAT_API = `'use strict';
require = ((real) => {
  const members = Object.entries(Object.getOwnPropertyDescriptors(real('vscode')));
  const kept = members.filter(([name]) => !/^(chat$|lm$|Chat|LanguageModel|Mcp)/.test(name));
  const fork = Object.defineProperties({}, Object.fromEntries(kept));
  return Object.assign((name) => (name === 'vscode' ? fork : real(name)), real);
})(require);
`;

export async function repackWithoutChatApi(vsix) {
  const box = sandbox();
  for (const [path, content] of await filesIn(vsix)) {
    box.write(path.replace('skill.md', 'SKILL.md'), path === 'dist/editor/main.js' ? HIDE_CHAT_API + content : content);
  }
  box.write('package.json', JSON.stringify({ ...JSON.parse(box.read('package.json')), files: ['**'] }));
  const packagePath = join(box.base, 'without-chat-api.vsix');
  await createVSIX({
    cwd: box.root,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  return packagePath;
}
