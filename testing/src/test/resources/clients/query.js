// Runs a query as text and then prepared, with mysql2.
const mysql = require("mysql2/promise");

(async () => {
  const connection = await mysql.createConnection({
    host: "127.0.0.1", port: process.argv[2], user: "ann", password: "pw", database: "outside", dateStrings: true,
    allowPublicKeyRetrieval: true,
  });
  for (const run of [connection.query, connection.execute]) {
    const [rows] = await run.call(connection, "SELECT * FROM t WHERE k = ? AND name = ?", [1, "é"]);
    console.log(JSON.stringify(rows));
  }
  await connection.end();
})();
