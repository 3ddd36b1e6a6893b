package dev.stele.benchmarks.tpch;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One table of {@code schema.sql}.
 *
 * @param columns the column definitions, in brackets, in SQL that any database reads
 * @param sortKey the key's column names, separated by commas
 * @param placement the clauses that follow the key: partitions and buckets
 */
public record TableDefinition(String name, String columns, String sortKey, String placement) {
  private static final Pattern STATEMENT =
      Pattern.compile(
          "CREATE TABLE (\\w+) (\\(.*\\))\\s+DUPLICATE KEY\\((.*?)\\)\\s+(.*)", Pattern.DOTALL);

  /** The eight tables. */
  public static List<TableDefinition> all() {
    return Arrays.stream(SqlFiles.read("schema.sql").split(";"))
        .map(TableDefinition::parse)
        .toList();
  }

  public static TableDefinition named(String name) {
    return all().stream().filter(table -> table.name.equals(name)).findAny().orElseThrow();
  }

  /** The same table and buckets, with this PARTITION BY clause in place of any that it has. */
  public TableDefinition partitioned(String clause) {
    String buckets = placement.substring(placement.indexOf("DISTRIBUTED BY"));
    return new TableDefinition(name, columns, sortKey, clause + " " + buckets);
  }

  /** The statement that creates the table in Stele. */
  public String createStatement() {
    return "CREATE TABLE %s %s DUPLICATE KEY(%s) %s".formatted(name, columns, sortKey, placement);
  }

  private static TableDefinition parse(String statement) {
    Matcher parts = STATEMENT.matcher(statement.strip());
    if (!parts.matches()) {
      throw new IllegalStateException("Expected CREATE TABLE with a DUPLICATE KEY: " + statement);
    }
    return new TableDefinition(parts.group(1), parts.group(2), parts.group(3), parts.group(4));
  }
}
