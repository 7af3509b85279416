import { canaryContract, type ContractRequest } from '../canary/contract';
import { REGRESSION, VERIFIED } from './verdict';

// No line begins with a verdict, so a destination that echoes this text has not given one.
// The last line names `Next action`: a later handoff takes what follows it for the user's own words.
const HANDSHAKE = `## Handshake
You are taking this work over from another session. Before you change anything:

1. Read this workspace's instruction files, and the files that the packet names. Do not open the backup packet.
2. Answer in the user's language: the packet's \`Reply language\`, or else that of the user's quoted words.
3. Restate the goal, the acceptance criteria, the evidence boundary (what is verified, and what is only claimed) and the next action.
4. Compare the workspace with \`Workspace identity\`: the path, the branch, HEAD and the changed files. What it gives as unknown is no mismatch. If it gives a Context Surf hash and \`surf\` is installed, run \`surf handoff verify\` on the handoff file.
5. Run the \`Destination sentinel\`, rather than every earlier check.
6. Give your verdict in English, on a line of its own. Write "${VERIFIED}" if all of it holds, and otherwise "${REGRESSION}" with what differs.

On a mismatch, or at a permission boundary, report the regression and stop. Do not repair the workspace, and do not ask for more access.

Reuse the plan where it is unchanged, and replan only where the handoff records a reason. The sentinel replaces none of the final checks that the task requires: they all still apply. Once verified, carry on from \`Next action\`.`;

/** A fresh session's first prompt. `canary` is the source's, which is installed again with the next generation. */
export function firstPrompt(packet: string, canary: ContractRequest | null): string {
  const contract = canary ? [canaryContract({ ...canary, generation: canary.generation + 1 })] : [];
  return [packet.trimEnd(), HANDSHAKE, ...contract].join('\n\n');
}
