package dev.stele.server.flight;

import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.client.Clients;
import dev.stele.client.SteleClient;
import java.util.Map;
import org.apache.arrow.adbc.core.AdbcConnection;
import org.apache.arrow.adbc.core.AdbcDatabase;
import org.apache.arrow.adbc.core.AdbcStatement;
import org.apache.arrow.adbc.driver.flightsql.FlightSqlDriver;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class AdbcTest {
  @Test
  void writesReadsEveryEndpointAndListsTables() throws Exception {
    try (SteleClient client = Clients.inNewDatabase("adbc")) {
      Clients.createNumbers(client, "numbers", 1000);
    }
    Map<String, Object> options =
        Map.of("uri", "grpc://" + SERVER.address(), "username", "root", "password", "");
    try (BufferAllocator allocator = new RootAllocator();
        AdbcDatabase database = new FlightSqlDriver(allocator).open(options);
        AdbcConnection connection = database.connect();
        AdbcStatement statement = connection.createStatement()) {
      statement.setSqlQuery("INSERT INTO adbc.numbers (n) VALUES (-1), (-2)");
      assertThat(statement.executeUpdate().getAffectedRows()).isEqualTo(2);
      statement.setSqlQuery("SELECT n FROM adbc.numbers");
      try (AdbcStatement.QueryResult result = statement.executeQuery()) {
        assertThat(rowsOf(result.getReader())).hasLineCount(1002);
      }
      try (ArrowReader objects =
          connection.getObjects(
              AdbcConnection.GetObjectsDepth.TABLES, null, "adbc", null, null, null)) {
        assertThat(rowsOf(objects)).contains("\"table_name\":\"numbers\"");
      }
    }
  }

  private static String rowsOf(ArrowReader reader) throws Exception {
    StringBuilder rows = new StringBuilder();
    while (reader.loadNextBatch()) {
      rows.append(reader.getVectorSchemaRoot().contentToTSVString().split("\n", 2)[1]);
    }
    return rows.toString();
  }
}
