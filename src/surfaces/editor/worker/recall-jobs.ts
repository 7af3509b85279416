// Reads the dialogue around a passage that a search has found.
import { SurfError } from '../../../base/errors';
import { namedSession, turnsOf } from '../../../recall/dialogue';
import { excerptOf, type Span } from '../../../recall/excerpt';
import type { Excerpt } from '../../../recall/page-message';
import { reachOf } from '../../../recall/reach';
import type { Quotation } from '../../../recall/wording';
import { sessionKey } from '../../../record/read-session';
import type { Place } from './action-jobs';
import { editorHomes } from './chat-storage';

export const RECALL_JOBS = {
  async 'recall.excerpt'({ roots, editorHome }: Place, passage: Quotation, span: Span): Promise<Excerpt> {
    const reach = reachOf(roots, editorHomes(editorHome));
    const key = sessionKey(passage.agent, passage.session);
    const source = reach.sources.find((each) => each.key === key);
    const record = source && reach.read(source);
    const excerpt = record && (await excerptOf(turnsOf(record, namedSession(key, record)), passage, span));
    if (!excerpt) throw new SurfError(`Turn ${passage.turn} of session ${passage.shortId} is no longer there.`);
    return excerpt;
  },
};
