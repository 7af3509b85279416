import { TOOL_LIST } from '../../../actions/tools/definitions';
import { inputSchemaOf } from '../../../actions/tools/json-schema';
import { PARTICIPANT, SLASH_COMMANDS } from './slash-commands';

export const CONTRIBUTES = {
  chatParticipants: [
    {
      id: PARTICIPANT,
      name: 'surf',
      fullName: 'Context Surf',
      description: "Ask about a session's health, or hand it off",
      // The next message goes to the agent again.
      isSticky: false,
      commands: Object.entries(SLASH_COMMANDS).map(([name, description]) => ({ name, description })),
    },
  ],
  languageModelTools: TOOL_LIST.map((tool) => ({
    name: tool.name,
    toolReferenceName: tool.name,
    displayName: `Context Surf: ${tool.title}`,
    userDescription: tool.title,
    modelDescription: tool.description,
    canBeReferencedInPrompt: true,
    icon: '$(pulse)',
    inputSchema: inputSchemaOf(tool),
  })),
  chatSkills: [{ path: './skills/context-surf/SKILL.md' }],
};
