import { ANCHOR_JOBS } from '../anchor/jobs';
import { CANARY_JOBS } from '../canary/jobs';
import { CHAT_JOBS } from '../chat/jobs';
import { CONNECT_JOBS } from '../connect/jobs';
import { FRAME_JOBS } from '../frame/jobs';
import { HANDOFF_JOBS } from '../handoffs/jobs';
import { MODE_JOBS } from '../mode/jobs';
import { SESSION_JOBS } from '../sessions/jobs';
import { TIMELINE_JOBS } from '../timeline/jobs';
import { TRANSFER_JOBS } from '../transfer/jobs';
import { WELCOME_JOBS } from '../welcome/jobs';

/** Each job is named `<feature>.<verb>`. The extension host imports only the type of this table. */
export const JOBS = {
  ...FRAME_JOBS,
  ...SESSION_JOBS,
  ...CANARY_JOBS,
  ...HANDOFF_JOBS,
  ...TRANSFER_JOBS,
  ...ANCHOR_JOBS,
  ...CHAT_JOBS,
  ...CONNECT_JOBS,
  ...MODE_JOBS,
  ...TIMELINE_JOBS,
  ...WELCOME_JOBS,
};
