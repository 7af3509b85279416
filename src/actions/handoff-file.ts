// What can be done with one handoff file: start it from a template, check it, wrap it, mark it or delete it.
import { resolve } from 'node:path';
import { AGENTS } from '../agents/list';
import { describeError, SurfError, UsageError } from '../base/errors';
import { MEGABYTE } from '../base/files';
import { counted } from '../base/text';
import { consumeHandoff, deleteHandoff, unconsumeHandoff, workspaceOfHandoff } from '../handoff/folder';
import { loadHandoff, packetFor, validateHandoffFile } from '../handoff/load';
import { HANDOFF_SIZE_LIMIT } from '../handoff/marker';
import { validateHandoff, type Validation } from '../handoff/validate';
import { FORMATS, handoffTemplate } from '../handoff/write';
import { transfersOfFile } from '../transfer/journal';
import { isUnderWay } from '../transfer/transfer';
import { defineAction } from './action';
import {
  firstHandoffs,
  handoffNamed,
  namedInChat,
  nonePendingReport,
  pendingHandoffs,
  resumeOffer,
} from './handoff-list';
import { field } from './input';
import { block, fileItem, type Block, type Item } from './report';

const MOST_FAULTS_IN_CHAT = 10;

const TEMPLATE = defineAction({
  name: 'handoff template',
  summary: 'Print a packet, a file or notes to fill in',
  input: { format: field.choice('FORMAT', 'file, packet or notes', FORMATS) },
  json: false,
  run({ format = 'packet' }) {
    const text = handoffTemplate(format);
    return { data: { text }, report: { blocks: block.verbatim(text) } };
  },
});

const VALIDATE = defineAction({
  name: 'handoff validate',
  summary: 'Check a handoff file or a packet',
  input: { file: { ...field.hidden<string>(), argument: 'FILE' }, text: field.hidden<string>() },
  tool: {
    name: 'surf_validate_handoff',
    title: 'Validate a Handoff',
    description: 'Check a handoff for missing parts, placeholders and secrets. Give its file, or the text of a packet.',
    input: {
      file: { description: 'Its path in the workspace' },
      text: { description: 'The whole packet', maxLength: 200_000 },
    },
  },
  editor: { command: 'validateHandoff', title: 'Validate Handoff', icon: 'checklist' },
  run({ file, text }, { surface, roots }) {
    if (file !== undefined && text !== undefined) throw new UsageError('Give "file" or "text", not both.');
    if (text !== undefined && text.length > HANDOFF_SIZE_LIMIT)
      throw new SurfError(`The text is larger than a handoff's limit of ${HANDOFF_SIZE_LIMIT / MEGABYTE} MB.`);
    const path = surface === 'tool' && text === undefined ? handoffNamed(roots, file) : file;
    const data = path === undefined ? validateHandoff(text ?? '') : validateHandoffFile(path);
    // Like a compiler, the command line gives every fault, and its verdict last.
    const report =
      surface === 'cli'
        ? { blocks: block.lines([...faultItems(data, path), verdictOf(data)]) }
        : { headline: verdictOf(data), blocks: firstFaults(data, path) };
    return { data, report, exitCode: data.valid ? 0 : 1 };
  },
});

const VALIDATE_PENDING = defineAction({
  name: 'handoff validate-pending',
  input: { file: field.hidden<string>() },
  chat: {
    name: 'validate',
    description: 'Check the waiting handoffs, or the file that you name',
    parse: (words) => ({ file: words || undefined }),
  },
  run({ file }, { roots }) {
    const paths = file === undefined ? pendingHandoffs(roots).map(({ path }) => path) : [namedInChat(roots, file)];
    return {
      data: { paths },
      report: paths.length > 0 ? { blocks: firstHandoffs(paths, validationBlocks) } : nonePendingReport(),
    };
  },
});

const WRAP = defineAction({
  name: 'handoff wrap',
  summary: "Print a valid packet made from any handoff, another tool's too",
  input: {
    file: field.argument('FILE'),
    agent: field.choice(
      'AGENT',
      'The agent that will get it',
      AGENTS.map(({ id }) => id),
    ),
  },
  json: false,
  editor: { command: 'wrapHandoff', title: 'Convert to Handoff' },
  run({ file, agent }) {
    const packet = packetFor(loadHandoff(file), { agent });
    return { data: { packet }, report: { blocks: block.verbatim(packet) } };
  },
});

const CONSUME = defineAction({
  name: 'handoff consume',
  summary: 'Mark a handoff as consumed',
  input: { file: field.argument('FILE'), undo: field.flag('Make it pending again') },
  writes: true,
  editor: { command: 'markConsumed', title: 'Mark as Used', icon: 'check' },
  run({ file, undo }) {
    const path = resolve(file);
    const changed = undo ? unconsumeHandoff(path) : consumeHandoff(path);
    const headline = `${path} ${changed ? 'is now' : 'was already'} ${undo ? 'pending' : 'consumed'}.`;
    return { data: { path, consumed: !undo, changed }, report: { headline } };
  },
});

const DELETE = defineAction({
  name: 'handoff delete',
  summary: 'Delete a handoff that Context Surf wrote',
  input: { file: field.argument('FILE') },
  writes: true,
  editor: { command: 'deleteHandoff', title: 'Delete Handoff', icon: 'trash' },
  run({ file }, context) {
    const path = resolve(file);
    if (transfersOfFile(workspaceOfHandoff(path) ?? context.root, path).some(isUnderWay)) {
      throw new SurfError(
        `A transfer of ${path} is under way. Cancel it first: "Stop Waiting for Fresh Session", or surf handoff cancel.`,
      );
    }
    deleteHandoff(path);
    return { data: { path }, report: { headline: `Deleted ${path}` } };
  },
});

export const HANDOFF_FILE_ACTIONS = [TEMPLATE, VALIDATE, VALIDATE_PENDING, WRAP, CONSUME, DELETE];

function verdictOf({ valid, errors, warnings }: Validation): string {
  return `${valid ? 'Valid' : 'Not valid'}: ${counted(errors.length, 'error')}, ${counted(warnings.length, 'warning')}.`;
}

function faultItems({ errors, warnings }: Validation, path: string | undefined): Item[] {
  return [...errors, ...warnings].map(({ line, severity, message, code }) => {
    const name = path === undefined ? `line ${line}` : `${path}:${line}`;
    return {
      text: `${name}: ${severity}: ${message} (${code})`,
      file: path === undefined ? undefined : { name, path, line },
    };
  });
}

/** The file, and as many of its faults as a conversation has room for. */
function firstFaults(validation: Validation, path: string | undefined): Block[] {
  const faults = faultItems(validation, path).slice(0, MOST_FAULTS_IN_CHAT);
  return block.lines(faults.length === 0 && path !== undefined ? [fileItem(path, path)] : faults);
}

/** One file that cannot be read does not hide the others. */
function validationBlocks(path: string): Block[] {
  try {
    const validation = validateHandoffFile(path);
    return [
      ...block.text(verdictOf(validation)),
      ...firstFaults(validation, path),
      ...block.offers(resumeOffer({ path, valid: validation.valid })),
    ];
  } catch (error) {
    return [...block.text(`Not valid: ${describeError(error)}`), ...block.lines([fileItem(path, path)])];
  }
}
