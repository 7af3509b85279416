import { answerHook as answer } from '../../src/surfaces/hook/answer';
import * as transfers from '../../src/surfaces/hook/transfers';

/** A full hook call in this process. */
export const answerHook = (input, agent = undefined) => answer(input, agent, async () => transfers);
