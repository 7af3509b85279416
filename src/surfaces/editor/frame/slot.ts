import * as vscode from 'vscode';

/** A place in one feature's UI to which other features add. */
export class Slot<Subject, Item> {
  private readonly providers = new Set<(subject: Subject) => Item[]>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  /** `provide` runs at every redraw, so it answers from memory. Call `redraw` when its answer has changed. */
  add(provide: (subject: Subject) => Item[]): vscode.Disposable {
    this.providers.add(provide);
    this.redraw();
    return new vscode.Disposable(() => this.providers.delete(provide));
  }

  itemsFor(subject: Subject): Item[] {
    return [...this.providers].flatMap((provide) => provide(subject));
  }

  redraw(): void {
    this.changed.fire();
  }
}
