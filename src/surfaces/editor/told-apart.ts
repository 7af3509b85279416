// Titles for a narrow sidebar, which shows only how each begins.

/** Where a title begins as another does for the `visible` characters, it starts where they part. Equal ones do not count. */
export function toldApart(title: string, others: string[], visible: number): string {
  const shared = Math.max(0, ...others.map((other) => (other === title ? 0 : sharedLength(title, other))));
  return shared < visible ? title : `…${fromWordAt(title, shared, visible)}`;
}

function sharedLength(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/** From the start of the word at this place, unless that lies so far back that the place would be cut off again. */
function fromWordAt(text: string, place: number, visible: number): string {
  const start = text.lastIndexOf(' ', place - 1) + 1;
  if (place - start < (visible * 2) / 3) return text.slice(start);
  const cut = Math.min(place, text.length - 1);
  return text.slice(/[\udc00-\udfff]/.test(text.charAt(cut)) ? cut - 1 : cut);
}
