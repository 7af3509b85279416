// Shows a handoff's faults in its editor, with quick fixes.
import * as vscode from 'vscode';
import type { Fault, Fix, Span, Validation } from '../../../handoff/validate';
import type { Host } from '../host';

const HANDOFF_PATH = /\/\.context-surfing\/(?:handoff|packet)-[^/]*\.md$|\/handoff\.md$/i;
const TYPING_PAUSE = 250;

interface Checked {
  version: number;
  validation: Promise<Validation>;
}

export interface Diagnostics extends vscode.Disposable {
  /** Validates a document as it stands, and goes on doing so while it is open. */
  check: (document: vscode.TextDocument) => Promise<Validation>;
}

export function registerDiagnostics({ runAction, quietly }: Host): Diagnostics {
  const collection = vscode.languages.createDiagnosticCollection('contextSurf');
  const checked = new Map<vscode.TextDocument, Checked>();
  const pauses = new Map<vscode.TextDocument, NodeJS.Timeout>();
  const isHandoff = (document: vscode.TextDocument): boolean =>
    checked.has(document) || (document.uri.scheme === 'file' && HANDOFF_PATH.test(document.uri.path));

  async function check(document: vscode.TextDocument): Promise<Validation> {
    const { version } = document;
    let latest = checked.get(document);
    if (latest?.version !== version) {
      latest = {
        version,
        validation: runAction('handoff validate', { text: document.getText() }).then(({ data }) => data),
      };
      checked.set(document, latest);
    }
    const validation = await latest.validation;
    if (checked.get(document) === latest) collection.set(document.uri, faultsOf(validation).map(diagnosticOf));
    return validation;
  }

  function checkSoon(document: vscode.TextDocument): void {
    if (!isHandoff(document) || !hasTab(document)) return;
    clearTimeout(pauses.get(document));
    pauses.set(
      document,
      setTimeout(() => quietly(() => check(document)), TYPING_PAUSE),
    );
  }

  /** A document stays open for minutes after its tab has closed, and its faults must not. */
  function forgetClosed(): void {
    for (const document of [...checked.keys(), ...pauses.keys()].filter((known) => !hasTab(known))) {
      clearTimeout(pauses.get(document));
      pauses.delete(document);
      if (checked.delete(document)) collection.delete(document.uri);
    }
  }

  const checkVisible = (): void => vscode.window.visibleTextEditors.forEach(({ document }) => checkSoon(document));

  const fixes: vscode.CodeActionProvider = {
    provideCodeActions: async (document, range) =>
      isHandoff(document) ? quickFixes(document, range, await check(document)) : [],
  };
  checkVisible();
  const registrations = vscode.Disposable.from(
    collection,
    { dispose: () => pauses.forEach((pause) => clearTimeout(pause)) },
    vscode.window.onDidChangeVisibleTextEditors(checkVisible),
    vscode.workspace.onDidChangeTextDocument(({ document }) => checkSoon(document)),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => (closed.length > 0 ? forgetClosed() : checkVisible())),
    vscode.languages.registerCodeActionsProvider('markdown', fixes, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
  return { check, dispose: () => void registrations.dispose() };
}

function hasTab({ uri }: vscode.TextDocument): boolean {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
}

function faultsOf({ errors, warnings }: Validation): Fault[] {
  return [...errors, ...warnings];
}

function rangeOf({ line, column, endLine, endColumn }: Span): vscode.Range {
  return new vscode.Range(line - 1, column, endLine - 1, endColumn);
}

function diagnosticOf(fault: Fault): vscode.Diagnostic {
  const { Error, Warning, Information } = vscode.DiagnosticSeverity;
  const severity = fault.severity === 'error' ? Error : fault.code === 'advice' ? Information : Warning;
  return Object.assign(new vscode.Diagnostic(rangeOf(fault), fault.message, severity), {
    source: 'Context Surf',
    code: fault.code,
  });
}

function quickFixes({ uri }: vscode.TextDocument, range: vscode.Range, validation: Validation): vscode.CodeAction[] {
  const here = faultsOf(validation).filter(
    ({ line, endLine }) => line - 1 <= range.end.line && range.start.line < endLine,
  );
  const actions = here.flatMap((fault) => (fault.fix ? [editAction(uri, fault, fault.fix)] : []));
  if (validation.kind !== 'foreign' || here.length === 0 || uri.scheme !== 'file') return actions;
  const title = 'Convert to a handoff';
  const command = { title, command: 'contextSurf.wrapHandoff', arguments: [uri] };
  return [...actions, { title, command, kind: vscode.CodeActionKind.QuickFix }];
}

function editAction(uri: vscode.Uri, fault: Fault, fix: Fix): vscode.CodeAction {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, rangeOf(fix), fix.text);
  return { title: fix.title, kind: vscode.CodeActionKind.QuickFix, diagnostics: [diagnosticOf(fault)], edit };
}
