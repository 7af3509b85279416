import { workspaceRoot } from '../../../base/workspace';
import { describeDiagnosis, diagnose } from '../../../install/doctor';
import type { Call } from '../call';
import { PACKAGE_FOLDER } from './package-folder';

export function runDoctor(call: Call): number {
  const diagnosis = diagnose(PACKAGE_FOLDER, workspaceRoot(process.cwd()));
  call.answer(diagnosis, describeDiagnosis(diagnosis, Date.now()));
  return [diagnosis, ...diagnosis.agents].some(({ problems }) => problems.length > 0) ? 1 : 0;
}
