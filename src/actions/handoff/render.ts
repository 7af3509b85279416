import { unknownIdentity } from '../../handoff/identity';
import { goalOf } from '../../handoff/labels';
import type { Handoff } from '../../handoff/model';
import { renderNotes } from '../../handoff/notes';
import { renderPacket } from '../../handoff/packet';
import { renderFile } from '../../handoff/render-file';
import { blankParts } from '../../handoff/template';
import { displayPath } from '../../text/paths';
import { createHandoffFile, workspaceOfHandoff } from '../../workspace/handoff-folder';
import { factsOf } from './facts';
import { packetTitleOf } from './load';

export const FORMATS = ['file', 'packet', 'notes'] as const;
export type Format = (typeof FORMATS)[number];

/** `file` is the handoff file, where one was written. A packet has the title of the source's agent. */
export function renderAs(format: Format, handoff: Handoff, file?: string): string {
  if (format === 'file') return renderFile(handoff);
  if (format === 'notes') return renderNotes(handoff);
  const title = packetTitleOf(handoff.facts.source?.agent);
  return renderPacket(handoff, { title, file: file && displayPath(handoff.facts.source?.cwd ?? null, file) });
}

/** Saves a packet or notes beside the handoff file, under a name that is no second pending handoff. */
export function saveRendering(format: Exclude<Format, 'file'>, handoff: Handoff, file: string): string {
  const text = renderAs(format, handoff, file);
  const at = Date.parse(handoff.facts.created);
  return createHandoffFile(workspaceOfHandoff(file) ?? '.', { prefix: format, task: goalOf(handoff.parts), at, text });
}

export function handoffTemplate(format: Format): string {
  const facts = factsOf(crypto.randomUUID(), undefined, unknownIdentity(null, 'it was written by hand'));
  return renderAs(format, { facts: { ...facts, host: null }, parts: blankParts() });
}
