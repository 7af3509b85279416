// What a feature's contributes file is written with.

export const onSession = 'view == contextSurf.sessions && viewItem =~ /^session/';

export function onHandoff(pattern: string): string {
  return `view == contextSurf.handoffs && viewItem =~ /^handoff ${pattern}/`;
}

export function command(name: string, title: string, icon?: string): object {
  return { command: `contextSurf.${name}`, title, category: 'Context Surf', icon };
}

export function entry(name: string, when: string, group?: string): object {
  return { command: `contextSurf.${name}`, when, group };
}
