// The console's pages. Each takes a connection and a way to start an action, and gives its nodes.
import { alarm, element, grid, section, size, table } from './dom.js';
import { profile } from './profile.js';

const MOST_TABLES = 200;
const MOST_ROWS_SHOWN = 1000;

const name = (text) => '`' + text.replaceAll('`', '``') + '`';
const literal = (text) => `'${text.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`;
const sum = (numbers) => numbers.reduce((total, number) => total + Number(number), 0);

async function databases(server) {
  const { rows } = await server.run('SHOW DATABASES');
  return rows.map(([database]) => database).filter((database) => database !== 'information_schema');
}

async function nodes(server) {
  const shown = (node) => ({
    ...node,
    Alive: alarm(node.Alive, node.Alive !== 'true'),
    Leader: node.IsMaster,
    Replicas: node.TabletNum,
    Data: size(node.DataUsedCapacity),
    Free: size(node.AvailCapacity),
  });
  const shared = ['Host', 'ArrowFlightSqlPort', 'Alive', 'LastHeartbeat'];
  return [
    section('Frontends', table(['FrontendId', ...shared, 'Leader', 'ErrMsg'],
      (await server.records('SHOW FRONTENDS')).map(shown))),
    section('Backends', table(['BackendId', ...shared, 'State', 'Replicas', 'Data', 'Free', 'ErrMsg'],
      (await server.records('SHOW BACKENDS')).map(shown))),
  ];
}

async function tables(server) {
  const largest = await server.run(`SELECT table_schema, table_name, table_rows, data_length
    FROM information_schema.tables WHERE table_type = 'BASE TABLE'
    ORDER BY data_length DESC, 1, 2 LIMIT ${MOST_TABLES}`);
  const rows = [];
  for (const [database, table, rowCount, bytes] of largest.rows) {
    const replicas = await server.records(`SHOW TABLETS FROM ${name(database)}.${name(table)}`);
    const unwell = replicas.filter((replica) => replica.State !== 'NORMAL' || replica.Alive !== 'true');
    const uneven = skew(replicas);
    rows.push([
      database, table, rowCount, size(bytes),
      String(new Set(replicas.map((replica) => replica.TabletId)).size),
      alarm(uneven.toFixed(2), uneven >= 2),
      alarm(`${replicas.length - unwell.length} of ${replicas.length}`, unwell.length > 0),
    ]);
  }
  return [section('Tables',
    grid(['Database', 'Table', 'Rows', 'Size', 'Tablets', 'Skew', 'Healthy replicas'], rows),
    element('p', { className: 'note' },
      `The ${MOST_TABLES} largest. Skew is the rows of each partition's largest tablet, over an even share.`))];
}

function skew(replicas) {
  const partitions = [...Map.groupBy(replicas, (replica) => replica.PartitionName).values()]
    .map((partition) => partition.map((replica) => Number(replica.RowCount)));
  const even = sum(partitions.map((counts) => sum(counts) / counts.length));
  return even ? sum(partitions.map((counts) => Math.max(...counts))) / even : 1;
}

async function loads(server) {
  const jobs = [];
  const transactions = [];
  for (const database of await databases(server)) {
    const allowed = (sql) => server.records(sql, database).catch((error) => {
      if (error.message.startsWith('Access denied')) return [];
      throw error;
    });
    for (const job of await allowed('SHOW ROUTINE LOAD')) {
      jobs.push({
        ...job,
        State: alarm(job.State, job.State === 'PAUSED'),
        Rows: String(JSON.parse(job.Statistic).loadedRows),
        Lag: String(sum(Object.values(JSON.parse(job.Lag)))),
        Message: job.OtherMsg || job.ReasonOfStateChanged,
      });
    }
    for (const open of await allowed('SHOW TRANSACTION')) transactions.push({ ...open, Database: database });
  }
  return [
    section('Kafka jobs', table(['DbName', 'Name', 'TableName', 'State', 'Rows', 'Lag', 'Message'], jobs)),
    section('Open transactions',
      table(['Database', 'Table', 'Label', 'TransactionStatus', 'User', 'StagedRows'], transactions)),
  ];
}

async function queries(server, act) {
  const running = (await server.records('SHOW PROCESSLIST')).map((query) => ({
    ...query,
    '': element('button', {
      onclick: () => act(() => server.run(`KILL QUERY ${literal(query.QueryId)}`)),
    }, 'Kill'),
  }));
  return [section('Running',
    table(['QueryId', 'User', 'Db', 'State', 'Time', 'CpuMillis', 'Info', ''], running))];
}

/** What was last typed, which outlives a visit to another page. */
const draft = { sql: '', database: '' };

export function forgetDraft() {
  Object.assign(draft, { sql: '', database: '' });
}

async function editor(server, act) {
  const database = element('select', { ariaLabel: 'Database', onchange: () => (draft.database = database.value) },
    ...[...(await databases(server)), 'information_schema']
      .map((each) => element('option', { value: each, selected: each === draft.database }, each)));
  const output = element('div', { id: 'output' });
  const submit = (prefix, show) => act(async () => {
    output.replaceChildren(element('p', { className: 'note' }, 'Running…'));
    const start = performance.now();
    try {
      const result = await server.run(prefix + draft.sql, database.value);
      output.replaceChildren(...show(result, Math.round(performance.now() - start)));
    } catch (error) {
      output.replaceChildren();
      throw error;
    }
  });
  const run = () => submit('', ({ columns, rows }, millis) => {
    const cut = rows.length > MOST_ROWS_SHOWN ? `, of which the first ${MOST_ROWS_SHOWN} are shown` : '';
    return columns.length === 0
      ? [element('p', { className: 'note' }, `Done in ${millis} ms.`)]
      : [element('p', { className: 'note' }, `${rows.length} rows in ${millis} ms${cut}.`),
        grid(columns, rows.slice(0, MOST_ROWS_SHOWN))];
  });
  const analyze = () => submit('EXPLAIN ANALYZE ', ({ rows }) => [profile(rows.map(([line]) => line))]);
  const text = element('textarea', {
    value: draft.sql,
    ariaLabel: 'SQL',
    placeholder: 'One statement. Ctrl-Enter runs it.',
    spellcheck: false,
    oninput: () => (draft.sql = text.value),
    onkeydown: (key) => { if (key.key === 'Enter' && (key.ctrlKey || key.metaKey)) run(); },
  });
  return [text,
    element('div', { className: 'controls' }, database,
      element('button', { id: 'run', onclick: run }, 'Run'),
      element('button', { id: 'profile', onclick: analyze }, 'Profile')),
    output];
}

/** By name, each page and the seconds after which it is drawn again. */
export const views = new Map([
  ['Nodes', { draw: nodes, seconds: 3 }],
  ['Tables', { draw: tables, seconds: 30 }],
  ['Loads', { draw: loads, seconds: 5 }],
  ['Queries', { draw: queries, seconds: 1 }],
  ['SQL', { draw: editor }],
]);
