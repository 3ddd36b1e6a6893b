package dev.stele.server.flight;

import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.stele.api.error.ErrorCode;
import dev.stele.testing.ServerProcess;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Arrow's own Flight client, logged in to a server. */
final class ArrowClient {
  final BufferAllocator allocator = new RootAllocator();
  final FlightClient flight;
  final FlightSqlClient sql;
  final CallOption token;

  ArrowClient() {
    this(SERVER);
  }

  ArrowClient(ServerProcess server) {
    Location location = Location.forGrpcInsecure(ServerProcess.HOST, server.flightPort());
    flight = FlightClient.builder(allocator, location).build();
    sql = new FlightSqlClient(flight);
    token = flight.authenticateBasicToken("root", "").orElseThrow();
  }

  static FlightRuntimeException assertFails(ErrorCode code, ThrowingCallable action) {
    FlightRuntimeException failure = catchThrowableOfType(FlightRuntimeException.class, action);
    assertThat(failure).as("a failure with %s", code).isNotNull();
    assertThat(failure.status().metadata().get("stele-error-code"))
        .as(failure.getMessage())
        .isEqualTo(code.name());
    assertThat(failure.status().metadata().get("stele-sqlstate")).isEqualTo(code.sqlState());
    return failure;
  }
}
