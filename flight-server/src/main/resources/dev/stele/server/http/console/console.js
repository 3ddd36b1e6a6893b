// Logs in, and shows the page that the address names. The password stays in this tab's memory.
import { element } from './dom.js';
import { forgetDraft, views } from './views.js';

const find = (selector) => document.querySelector(selector);

class Connection {
  #authorization;

  constructor(user, password) {
    const bytes = new TextEncoder().encode(`${user}:${password}`);
    this.#authorization = 'Basic ' + btoa(String.fromCharCode(...bytes));
  }

  async run(sql, database = 'information_schema') {
    const response = await fetch(`api/query/internal/${encodeURIComponent(database)}`, {
      method: 'POST',
      credentials: 'omit', // Keeps the browser from asking for a password itself.
      headers: { Authorization: this.#authorization, 'Content-Type': 'application/json' },
      body: JSON.stringify({ stmt: sql }),
    });
    const reply = await response.json();
    if (reply.code !== 0) throw new Error(reply.msg);
    return { columns: (reply.data.meta ?? []).map((column) => column.name), rows: reply.data.data ?? [] };
  }

  /** The rows as objects, by their columns' names. */
  async records(sql, database) {
    const { columns, rows } = await this.run(sql, database);
    return rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])));
  }
}

let server = null;
let visit = 0;

async function act(action) {
  try {
    await action();
    find('#error').hidden = true;
  } catch (error) {
    Object.assign(find('#error'), { textContent: error.message, hidden: false });
  }
}

function show() {
  const current = views.has(location.hash.slice(1)) ? location.hash.slice(1) : 'Nodes';
  find('nav').replaceChildren(...[...views.keys()].map((name) =>
    element('a', { href: '#' + name, ariaCurrent: name === current ? 'page' : null }, name)));
  find('nav').hidden = find('#log-out').hidden = server === null;
  find('#login').hidden = server !== null;
  find('main').replaceChildren();
  refresh(views.get(current), ++visit);
}

/** Draws a page again and again, until another visit has begun. */
async function refresh(view, ofVisit) {
  if (server === null || ofVisit !== visit) return;
  await act(async () => {
    const nodes = await view.draw(server, act);
    if (ofVisit === visit) find('main').replaceChildren(...nodes);
  });
  if (view.seconds) setTimeout(() => refresh(view, ofVisit), view.seconds * 1000);
}

find('#login').onsubmit = (event) => {
  event.preventDefault();
  act(async () => {
    const connection = new Connection(find('#user').value, find('#password').value);
    await connection.run('SHOW FRONTENDS');
    find('#password').value = '';
    server = connection;
    show();
  });
};

find('#log-out').onclick = () => {
  server = null;
  forgetDraft();
  show();
};

window.onhashchange = show;
