package dev.stele.server.flight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.client.Clients;
import dev.stele.client.SteleClient;
import dev.stele.testing.ClusterProcess;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Arrow's own clients in a cluster, whether they follow an endpoint's locations or not. */
@Timeout(300)
class EndpointLocationsTest {
  private static final int ROWS = 1000;
  private static final String QUERY = "SELECT n FROM d.numbers";

  @Test
  void plainClientsReadEveryRow() throws Exception {
    try (ClusterProcess cluster = ClusterProcess.start(2);
        SteleClient client = SteleClient.connect(cluster.addresses(), "root", "")) {
      client.execute("CREATE DATABASE d");
      client.use("d");
      Clients.createNumbers(client, "numbers", ROWS);

      ArrowClient planner = new ArrowClient(cluster.node(0));
      ArrowClient other = new ArrowClient(cluster.node(1));
      long rows = 0;
      for (FlightEndpoint endpoint : planner.sql.execute(QUERY, planner.token).getEndpoints()) {
        assertThat(endpoint.getLocations().stream().map(Location::getUri).map(URI::toString))
            .endsWith("arrow-flight-reuse-connection://?")
            .contains("grpc+tcp://" + cluster.node(0).address())
            .contains("grpc+tcp://" + cluster.node(1).address());
        try (FlightStream stream = other.sql.getStream(endpoint.getTicket(), other.token)) {
          while (stream.next()) {
            rows += stream.getRoot().getRowCount();
          }
        }
      }
      assertThat(rows).isEqualTo(ROWS);
      planner.flight.close();
      other.flight.close();

      List<Long> read = new ArrayList<>();
      String url = "jdbc:arrow-flight-sql://" + cluster.node(1).address() + "/?useEncryption=false";
      try (Connection connection = DriverManager.getConnection(url, "root", "");
          ResultSet result = connection.createStatement().executeQuery(QUERY)) {
        while (result.next()) {
          read.add(result.getLong(1));
        }
      }
      assertThat(read)
          .containsExactlyInAnyOrderElementsOf(LongStream.range(0, ROWS).boxed().toList());
    }
  }
}
