package dev.stele.benchmarks;

import dev.stele.testing.StreamLoadConnection;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import org.postgresql.PGConnection;

/**
 * The table of the key lookups. Each value follows from its row's number, so any can be checked.
 */
record PointTable(int rows) {
  static final String LOOKUP = "SELECT id, name, score, amount, note FROM accounts WHERE id = ?";
  static final String INSERT = "INSERT INTO accounts VALUES (?, ?, ?, ?, ?)";

  private static final String COLUMNS =
      "id BIGINT NOT NULL, name VARCHAR(32), score INT, amount DECIMAL(15,2), note VARCHAR(64)";
  private static final int BYTES_PER_ROW = 200;
  private static final int KEY_STRIDE = 16;

  /** Writes the rows as CSV, in the order of their keys, and returns the file. */
  Path write(Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int row = 0; row < rows; row++) {
        long hash = hash(row);
        out.write(key(row) + "," + name(hash) + "," + score(hash) + ",");
        out.write(amount(hash) + "," + note(hash) + "\n");
      }
    }
    return file;
  }

  /** Roughly what a row store needs for the table and its index. */
  long megabytes() {
    return ((long) rows * BYTES_PER_ROW) >> 20;
  }

  void addEveryRow(PreparedStatement insert) throws SQLException {
    for (int row = 0; row < rows; row++) {
      long hash = hash(row);
      insert.setLong(1, key(row));
      insert.setString(2, name(hash));
      insert.setInt(3, score(hash));
      insert.setBigDecimal(4, amount(hash));
      insert.setString(5, note(hash));
      insert.addBatch();
    }
  }

  void load(Stele stele, Path file) throws SQLException, IOException {
    create(stele);
    send(stele, file);
  }

  void create(Stele stele) throws SQLException {
    stele.execute("DROP TABLE IF EXISTS accounts FORCE");
    stele.execute(
        "CREATE TABLE accounts ("
            + COLUMNS
            + ") UNIQUE KEY (id) DISTRIBUTED BY HASH (id) BUCKETS 8");
  }

  void send(Stele stele, Path file) throws IOException {
    try (StreamLoadConnection load = stele.beginLoad("accounts", Map.of("column_separator", ","))) {
      load.send(file);
      Stele.finish(load, "accounts");
    }
  }

  void load(DuckDb duckDb, Path file) throws SQLException {
    duckDb.execute("CREATE TABLE accounts (" + COLUMNS + ", PRIMARY KEY (id))");
    duckDb.execute(
        "COPY accounts FROM '%s' (HEADER false)".formatted(file.toString().replace("'", "''")));
    duckDb.execute("CHECKPOINT");
  }

  void load(Postgres postgres, Path file) throws SQLException, IOException {
    try (Connection connection = postgres.connect();
        Statement statement = connection.createStatement();
        Reader csv = Files.newBufferedReader(file)) {
      statement.execute("CREATE TABLE accounts (" + COLUMNS + ")");
      var _ =
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("COPY accounts FROM STDIN CSV", csv);
      statement.execute("ALTER TABLE accounts ADD PRIMARY KEY (id)");
      statement.execute("VACUUM (FREEZE, ANALYZE) accounts");
      statement.execute("CHECKPOINT");
    }
  }

  /** Looks a row up, and fails unless exactly that row comes back. */
  void lookUp(PreparedStatement lookup, int row) throws SQLException {
    long hash = hash(row);
    lookup.setLong(1, key(row));
    try (ResultSet found = lookup.executeQuery()) {
      boolean right =
          found.next()
              && found.getLong(1) == key(row)
              && name(hash).equals(found.getString(2))
              && found.getInt(3) == score(hash)
              && amount(hash).compareTo(found.getBigDecimal(4)) == 0
              && note(hash).equals(found.getString(5))
              && !found.next();
      if (!right) {
        String database = lookup.getConnection().getMetaData().getDatabaseProductName();
        throw new IllegalStateException(database + " gave a wrong answer for the key " + key(row));
      }
    }
  }

  /** The same for a random row, with a statement of its own. */
  void lookUpAny(Connection connection) throws SQLException {
    try (PreparedStatement lookup = connection.prepareStatement(LOOKUP)) {
      lookUp(lookup, ThreadLocalRandom.current().nextInt(rows));
    }
  }

  /** Keys ascend with uneven gaps, so that a key does not give away its place. */
  private static long key(int row) {
    return (long) row * KEY_STRIDE + Math.floorMod(hash(row), KEY_STRIDE);
  }

  private static long hash(int row) {
    return new SplittableRandom(row).nextLong();
  }

  private static String name(long hash) {
    return "user_" + (hash >>> 40);
  }

  private static int score(long hash) {
    return (int) (hash >>> 8) & 0xFFFF;
  }

  private static BigDecimal amount(long hash) {
    return BigDecimal.valueOf(hash >> 36, 2);
  }

  private static String note(long hash) {
    return "reference " + Long.toHexString(hash);
  }
}
