import type { EventOf, Todo } from '../record/events';

/** The list after a `todos` event. A change to an item that was never seen is dropped, since it has no text. */
export function applyTodos(todos: Todo[], { items, merge }: EventOf<'todos'>): Todo[] {
  const byId = new Map(merge ? todos.map((todo) => [todo.id, todo]) : []);
  for (const item of items) {
    const id = item.id ?? String(byId.size + 1);
    const earlier = byId.get(id);
    const text = item.text ?? earlier?.text;
    if (text) byId.set(id, { id, text, status: item.status ?? earlier?.status ?? 'pending' });
  }
  return [...byId.values()];
}

export function isOpen(todo: Todo): boolean {
  return todo.status === 'pending' || todo.status === 'in-progress';
}
