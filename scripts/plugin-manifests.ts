// The plugin's manifests, made from the list of agents. Each client reads its own, and passes over the others.
import { description, displayName, license, version } from '../package.json';
import { PLUGIN_NAME, SERVER_NAME } from '../src/agents/agent';
import { CODEX } from '../src/agents/codex/agent';
import { pluginHookFiles } from '../src/install/plugin-hooks';

const SCHEMAS = 'https://agent-plugins.org/schemas/1.0.0';

const about = { name: PLUGIN_NAME, version, description, author: { name: displayName }, license };
const servers = (command: string) => ({ mcpServers: { [SERVER_NAME]: { type: 'stdio', command, args: ['mcp'] } } });

/** By their paths in the plugin's folder. */
export const PLUGIN_MANIFESTS = {
  '.claude-plugin/marketplace.json': {
    name: SERVER_NAME,
    description,
    owner: about.author,
    plugins: [{ name: PLUGIN_NAME, source: './' }],
  },
  '.claude-plugin/plugin.json': about,
  '.mcp.json': servers('${CLAUDE_PLUGIN_ROOT}/scripts/start'),
  'plugin.json': {
    $schema: `${SCHEMAS}/plugin.schema.json`,
    ...about,
    extensions: { 'com.openai': { hooks: `./${CODEX.connection?.plugin?.hooksFile}` } },
  },
  'mcp.json': { $schema: `${SCHEMAS}/mcp.schema.json`, ...servers('./scripts/start') },
  ...pluginHookFiles('linux'),
};
