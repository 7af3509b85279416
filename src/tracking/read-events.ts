import type { Emit } from '../record/events';
import { causeOf, SurfError } from '../text/errors';
import { readFromStart } from './advance';
import { stampOf, withSource } from './source';

/** Every event of a transcript, after those that it inherits as a fork. They are neither redacted nor cached. */
export async function readEvents(file: string, emit: Emit): Promise<void> {
  try {
    const stamp = stampOf(file);
    await withSource(file, stamp.size, (source) =>
      readFromStart({ file, source, stamp, listener: emit, skipsFold: true }),
    );
  } catch (error) {
    throw new SurfError(`Cannot read ${file}: ${causeOf(error)}.`, { cause: error });
  }
}
