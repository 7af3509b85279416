import type { InstallPlan } from './install';

const VERBS = { create: 'Create', update: 'Change', delete: 'Delete' };

/** The preview: each file, and what goes into it or out of it. */
export function describeChanges({ direction, agentName, changes }: InstallPlan): string {
  const isInstall = direction === 'install';
  if (changes.length === 0) return `${agentName} is ${isInstall ? 'already' : 'not'} connected. Nothing changes.`;
  const describeItem = (item: string): string => `  ${isInstall ? '+' : '-'} ${item.replaceAll('\n', '\n    ')}`;
  return changes
    .flatMap(({ file, action, items }) => [`${VERBS[action]} ${file}`, ...items.map(describeItem)])
    .join('\n');
}

/** What is left to the user. It can be empty. */
export function describeRemarks({ approvals, notes }: InstallPlan): string {
  return [...approvals.map((approval) => `Still yours to approve: ${approval}`), ...notes].join('\n');
}
