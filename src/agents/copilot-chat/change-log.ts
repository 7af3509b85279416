import { asArray, asNumber, asObject, isObject, type JsonObject } from '../../base/json';

/** Which parts of a document to keep: a function of a value and its owner, a list of one shape, or named fields. */
export type Shape = Keep | [Shape] | { [field: string]: Shape };
type Keep = (value: unknown, owner: JsonObject) => unknown;

const [SET, APPEND, DELETE] = [1, 2, 3];

export function slim(value: unknown, shape: Shape, owner: JsonObject = {}): unknown {
  if (typeof shape === 'function') return shape(value, owner);
  if (Array.isArray(shape)) return asArray(value).map((item) => slim(item, shape[0]));
  if (!isObject(value)) return undefined;
  const kept: JsonObject = {};
  for (const field in value) {
    const inner = Object.hasOwn(shape, field) ? shape[field] : undefined;
    if (inner) kept[field] = slim(value[field], inner, value);
  }
  return kept;
}

/** The shape at a path, or undefined where nothing is kept. Only a shape's own fields lead anywhere. */
export function shapeAt(root: Shape, path: unknown[]): Shape | undefined {
  let shape: Shape | undefined = root;
  for (const key of path) {
    if (shape === undefined || typeof shape === 'function') return undefined;
    if (Array.isArray(shape)) shape = Number.isInteger(key) ? shape[0] : undefined;
    else shape = typeof key === 'string' && Object.hasOwn(shape, key) ? shape[key] : undefined;
  }
  return shape;
}

/** Applies one line of VS Code's change log. A change to what is not kept, or to a missing list item, is dropped. */
export function applyChange(document: JsonObject, root: Shape, change: JsonObject): void {
  const path = asArray(change.k);
  const shape = shapeAt(root, path);
  const key = path.at(-1);
  const owner = shape && key !== undefined ? ownerAt(document, path) : undefined;
  if (!shape || !owner || !holds(owner, key)) return;
  if (change.kind === SET) Reflect.set(owner, key, slim(change.v, shape));
  if (change.kind === DELETE) Reflect.set(owner, key, undefined);
  if (change.kind !== APPEND || !Array.isArray(shape)) return;
  const list = asArray(Reflect.get(owner, key));
  list.splice(Math.max(0, asNumber(change.i) ?? list.length));
  for (const item of asArray(change.v)) list.push(slim(item, shape[0]));
  Reflect.set(owner, key, list);
}

function ownerAt(document: JsonObject, path: unknown[]): object | undefined {
  let owner: object = document;
  for (const [index, key] of path.slice(0, -1).entries()) {
    if (!holds(owner, key)) return undefined;
    const found: unknown = Reflect.get(owner, key);
    const next = typeof path[index + 1] === 'number' ? asArray(found) : asObject(found);
    Reflect.set(owner, key, next);
    owner = next;
  }
  return owner;
}

/** A list may grow by one item, and so never gets holes. */
function holds(owner: object, key: unknown): key is string | number {
  return Array.isArray(owner) ? typeof key === 'number' && key >= 0 && key <= owner.length : typeof key === 'string';
}
