import { ANCHOR_COMMANDS } from './anchor/commands';
import type { Command } from './command';
import { DEMO_COMMANDS } from './demo/commands';
import { HANDOFF_COMMANDS } from './handoff/commands';
import { HEALTH_COMMANDS } from './health/commands';
import { INSIGHTS_COMMANDS } from './insights/commands';
import { INSTALL_COMMANDS } from './install/commands';
import { MCP_COMMANDS } from './mcp/commands';
import { MODE_COMMANDS } from './mode/commands';
import { OUTPUT_COMMANDS } from './output/commands';
import { STATUS_COMMANDS } from './status/commands';
import { TRANSFER_COMMANDS } from './transfer/commands';

export const COMMAND_GROUPS: Record<string, Command[]> = {
  Health: [...STATUS_COMMANDS, ...HEALTH_COMMANDS, ...INSIGHTS_COMMANDS, ...DEMO_COMMANDS],
  Handoff: [...HANDOFF_COMMANDS, ...TRANSFER_COMMANDS],
  Anchor: ANCHOR_COMMANDS,
  Mode: [...MODE_COMMANDS, ...OUTPUT_COMMANDS],
  Agents: [...INSTALL_COMMANDS, ...MCP_COMMANDS],
};
