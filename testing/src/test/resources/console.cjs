// Uses every page of the console as a person would. It needs playwright-core, and chromium on the PATH.
// Usage: node console.cjs SERVER_URL ENDLESS_QUERY SCREENSHOT
const assert = require('node:assert');
const { execSync } = require('node:child_process');
const { chromium } = require('playwright-core');

const [url, endless, screenshot] = process.argv.slice(2);
const MARKUP = '<img src=x onerror=alert(1)>';

async function main(browser) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 760 } });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  const see = (text) => page.getByText(text).first().waitFor();
  const open = (name) => page.getByRole('link', { name }).click();
  const submit = async (sql, button = '#run') => {
    await page.fill('textarea', sql);
    await page.click(button);
  };
  const logIn = async (user, password) => {
    await page.fill('#user', user);
    await page.fill('#password', password);
    await page.getByRole('button', { name: 'Log in' }).click();
  };

  await page.goto(url);
  await logIn('root', 'wrong');
  await see('Access denied');
  await logIn('root', '');
  await see('Backends');

  await open('SQL');
  for (const sql of [
    'CREATE DATABASE shop',
    "CREATE USER ann IDENTIFIED BY 'pässword'",
    'CREATE TABLE shop.items DISTRIBUTED BY HASH (id) BUCKETS 4 AS SELECT n AS id, n % 9 AS aisle FROM unnest(sequence(1, 5000)) AS s(n)',
    'CREATE TABLE shop.sales DISTRIBUTED BY HASH (item) BUCKETS 4 AS SELECT n % 5000 AS item, n % 97 AS amount FROM unnest(sequence(1, 900000)) AS s(n)',
    `CREATE TABLE shop.\`${MARKUP}\` DISTRIBUTED BY HASH (k) BUCKETS 4 AS SELECT 1 AS k`,
  ]) {
    await submit(sql);
    await see('Done in');
  }
  await submit(`SELECT '${MARKUP}' AS \`${MARKUP}\``);
  await page.getByRole('cell', { name: MARKUP }).last().waitFor();
  await submit(`SELECT \`${MARKUP}\``);
  await page.getByRole('alert').getByText(MARKUP).waitFor();
  await submit('SELECT aisle, sum(amount) AS total\nFROM shop.sales JOIN shop.items ON item = id\nWHERE aisle < 3\nGROUP BY aisle ORDER BY total DESC', '#profile');
  await page.locator('.profile li li li .operator', { hasText: 'Scan shop.sales' }).waitFor();
  await page.screenshot({ path: screenshot });

  await submit(endless);
  await open('Queries');
  await page.getByRole('button', { name: 'Kill' }).click();
  await see('None.');

  await open('Loads');
  await see('Kafka jobs');
  await open('Tables');
  await page.getByRole('row', { name: MARKUP }).getByText('4.00').waitFor();
  assert.equal(await page.locator('img').count(), 0);

  await page.click('#log-out');
  await logIn('ann', 'pässword');
  await see('None.');
  assert.equal(await page.getByText('sales').count(), 0);
  assert.deepEqual(faults, []);
}

chromium
  .launch({
    executablePath: execSync('command -v chromium').toString().trim(),
    args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking'],
  })
  .then((browser) => main(browser).finally(() => browser.close()));
