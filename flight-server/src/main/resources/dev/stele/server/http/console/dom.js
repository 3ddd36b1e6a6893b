// Builds the page's elements. Strings only ever become text nodes, never markup.

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Shows rows, which are objects, under the named columns. A cell is text, null or a node. */
export function table(columns, rows) {
  return grid(columns, rows.map((row) => columns.map((column) => row[column])));
}

export function grid(headings, rows) {
  if (rows.length === 0) return element('p', { className: 'note' }, 'None.');
  const cell = (value) =>
    value === null ? element('td', { className: 'null' }, 'NULL') : element('td', {}, value);
  return element('table', {},
    element('tr', {}, ...headings.map((heading) => element('th', {}, heading))),
    ...rows.map((row) => element('tr', {}, ...row.map(cell))));
}

export function section(title, ...children) {
  return element('section', {}, element('h2', {}, title), ...children);
}

export function alarm(text, raised) {
  return raised ? element('span', { className: 'bad' }, text) : text;
}

export function size(bytes) {
  if (bytes === null) return null;
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power ? 1 : 0)} ${['B', 'KB', 'MB', 'GB', 'TB'][power]}`;
}
