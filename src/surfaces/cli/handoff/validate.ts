import { counted } from '../../../base/text';
import { validateHandoffFile } from '../../../handoff/load';
import type { Call } from '../call';

export function validate(call: Call): number {
  const [file = ''] = call.arguments;
  const validation = validateHandoffFile(file);
  const { valid, errors, warnings } = validation;
  const faults = [...errors, ...warnings].map(
    ({ line, severity, message, code }) => `${file}:${line}: ${severity}: ${message} (${code})`,
  );
  const verdict = `${valid ? 'Valid' : 'Not valid'}: ${counted(errors.length, 'error')}, ${counted(warnings.length, 'warning')}.`;
  call.answer(validation, [...faults, verdict].join('\n'));
  return valid ? 0 : 1;
}
