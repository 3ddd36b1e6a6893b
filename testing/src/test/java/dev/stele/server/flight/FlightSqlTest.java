package dev.stele.server.flight;

import static dev.stele.client.Clients.lines;
import static dev.stele.server.flight.ArrowClient.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stele.api.error.ErrorCode;
import dev.stele.client.Clients;
import dev.stele.client.SteleClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.GetSessionOptionsRequest;
import org.apache.arrow.flight.RenewFlightEndpointRequest;
import org.apache.arrow.flight.SessionOptionValue;
import org.apache.arrow.flight.SessionOptionValueFactory;
import org.apache.arrow.flight.SetSessionOptionsRequest;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableExistsOption;
import org.apache.arrow.flight.sql.util.TableRef;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class FlightSqlTest {
  private static SteleClient client;
  private static ArrowClient arrow;

  @BeforeAll
  static void connect() {
    client = Clients.inNewDatabase("flight_sql");
    Clients.createNumbers(client, "numbers", 1000);
    arrow = new ArrowClient();
    arrow.sql.executeUpdate("USE flight_sql", arrow.token);
  }

  @AfterAll
  static void disconnect() throws Exception {
    arrow.flight.close();
    client.close();
  }

  @Test
  void noCallWorksWithoutALiveToken() {
    Ticket ticket = arrow.sql.execute("SELECT 1", arrow.token).getEndpoints().get(0).getTicket();
    CallOption closed = arrow.flight.authenticateBasicToken("root", "").orElseThrow();
    arrow.sql.closeSession(new CloseSessionRequest(), closed);
    for (CallOption[] options : List.of(new CallOption[0], new CallOption[] {closed})) {
      ErrorCode refused = ErrorCode.AUTHENTICATION_FAILED;
      assertThat(assertFails(refused, () -> arrow.sql.execute("SELECT 1", options)).status().code())
          .isEqualTo(FlightStatusCode.UNAUTHENTICATED);
      assertFails(refused, () -> arrow.sql.getExecuteSchema("SELECT 1", options));
      assertFails(refused, () -> arrow.sql.executeUpdate("CREATE DATABASE nobody", options));
      assertFails(refused, () -> arrow.sql.prepare("SELECT 1", options));
      assertFails(refused, () -> arrow.sql.getStream(ticket, options).next());
      assertFails(
          refused,
          () -> arrow.flight.doExchange(FlightDescriptor.path("x"), options).getReader().next());
    }
    assertThat(client.databases()).doesNotContain("nobody");
  }

  @Test
  void aTabletLocalQueryHasAnEndpointPerTablet() throws Exception {
    FlightInfo info = arrow.sql.execute("SELECT n FROM numbers", arrow.token);
    assertThat(info.getEndpoints()).hasSize(4);
    assertThat(read(info)).hasLineCount(1000);
    assertThat(arrow.sql.execute("SELECT n FROM numbers WHERE n = 5", arrow.token).getEndpoints())
        .hasSize(1);
  }

  @Test
  void aWriteSentAsAQueryRunsOnce() throws Exception {
    client.execute("CREATE TABLE once (n INT)");
    String insert = "INSERT INTO once WITH LABEL as_query VALUES (1), (2)";
    var schema = arrow.sql.getExecuteSchema(insert, arrow.token).getSchema();
    FlightInfo info = arrow.sql.execute(insert, arrow.token);
    assertThat(info.getSchemaOptional()).contains(schema);
    assertThat(read(info)).isEqualTo("2\tas_query\n");
    assertThat(read(info)).isEqualTo("2\tas_query\n");
    assertThat(lines(client, "SELECT count(*) FROM once")).containsExactly("2");
  }

  @Test
  void fieldsCarryTheirTypes() {
    client.execute(
        "CREATE TABLE typed (a LARGEINT NOT NULL, b DECIMAL(11,3), c DATETIME(3), d VARCHAR(17))");
    List<Field> fields =
        arrow.sql.getExecuteSchema("SELECT * FROM typed", arrow.token).getSchema().getFields();
    assertThat(fields)
        .map(Field::toString)
        .containsExactly(
            "a: Decimal(39, 0, 256) not null",
            "b: Decimal(11, 3, 128)",
            "c: Timestamp(MICROSECOND, null)",
            "d: Utf8");
    assertThat(fields.get(2).getMetadata())
        .containsEntry("ARROW:FLIGHT:SQL:TYPE_NAME", "DATETIME")
        .containsEntry("ARROW:FLIGHT:SQL:SCALE", "3");
  }

  @Test
  void anErrorHasACodeAndAStatus() {
    assertThat(
            assertFails(
                    ErrorCode.TABLE_NOT_FOUND,
                    () -> arrow.sql.execute("SELECT * FROM " + "漢".repeat(60), arrow.token))
                .status()
                .code())
        .isEqualTo(FlightStatusCode.NOT_FOUND);
    assertFails(ErrorCode.NOT_SUPPORTED, () -> arrow.sql.beginTransaction(arrow.token));
  }

  @Test
  void ingestsUnderALabel() {
    client.execute("CREATE TABLE ingested (n BIGINT)");
    assertThat(ingest(TableExistsOption.TABLE_EXISTS_OPTION_APPEND)).isEqualTo(1);
    assertFails(ErrorCode.LABEL_EXISTS, () -> ingest(TableExistsOption.TABLE_EXISTS_OPTION_APPEND));
    assertThat(lines(client, "SELECT n FROM ingested")).containsExactly("42");
  }

  @Test
  void ingestionCreatesAndReplacesATable() {
    assertThat(ingest("made", TableExistsOption.TABLE_EXISTS_OPTION_FAIL, Map.of())).isEqualTo(1);
    assertFails(
        ErrorCode.TABLE_EXISTS,
        () -> ingest("made", TableExistsOption.TABLE_EXISTS_OPTION_FAIL, Map.of()));
    ingest("made", TableExistsOption.TABLE_EXISTS_OPTION_APPEND, Map.of());
    assertThat(lines(client, "SELECT n FROM made")).containsExactly("42", "42");
    ingest("made", TableExistsOption.TABLE_EXISTS_OPTION_REPLACE, Map.of());
    assertThat(lines(client, "SELECT n FROM made")).containsExactly("42");
  }

  @Test
  void listsKeysAndTypes() throws Exception {
    client.execute("CREATE TABLE keyed (b INT, a INT, v INT) UNIQUE KEY(b, a)");
    TableRef keyed = TableRef.of(null, "flight_sql", "keyed");
    assertThat(read(arrow.sql.getPrimaryKeys(keyed, arrow.token)))
        .isEqualTo(
            "internal\tflight_sql\tkeyed\tb\t1\tPRIMARY\ninternal\tflight_sql\tkeyed\ta\t2\tPRIMARY\n");
    assertThat(read(arrow.sql.getImportedKeys(keyed, arrow.token))).isEmpty();
    assertThat(read(arrow.sql.getXdbcTypeInfo(Types.DECIMAL, arrow.token)))
        .startsWith("DECIMAL\t3\t38\tnull\tnull\t[\"precision\",\"scale\"]\t1\tfalse");
  }

  @Test
  void setsAndGetsSessionOptions() {
    CallOption token = arrow.flight.authenticateBasicToken("root", "").orElseThrow();
    Map<String, SessionOptionValue> options =
        Map.of(
            "schema", SessionOptionValueFactory.makeSessionOptionValue("flight_sql"),
            "query_timeout", SessionOptionValueFactory.makeSessionOptionValue(7L),
            "nonsense", SessionOptionValueFactory.makeSessionOptionValue(true));
    assertThat(
            arrow.sql.setSessionOptions(new SetSessionOptionsRequest(options), token).getErrors())
        .containsOnlyKeys("nonsense");
    assertThat(
            arrow.sql.getSessionOptions(new GetSessionOptionsRequest(), token).getSessionOptions())
        .containsEntry("schema", options.get("schema"))
        .containsEntry("query_timeout", SessionOptionValueFactory.makeSessionOptionValue("7"));
  }

  @Test
  void cancellingStopsTheReaderAndVoidsTheTickets() {
    String endless =
        "SELECT sum(a.n * b.n % (c.n + d.n)) FROM numbers a, numbers b, numbers c, numbers d";
    FlightInfo info = arrow.sql.execute(endless, arrow.token);
    arrow.sql.renewFlightEndpoint(
        new RenewFlightEndpointRequest(info.getEndpoints().get(0)), arrow.token);
    FlightStream reading = arrow.sql.getStream(info.getEndpoints().get(0).getTicket(), arrow.token);
    await()
        .until(
            () ->
                !lines(
                        client,
                        "SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT sum(a.n%'")
                    .isEmpty());
    assertThat(
            arrow.sql.cancelFlightInfo(new CancelFlightInfoRequest(info), arrow.token).getStatus())
        .isEqualTo(CancelStatus.CANCELLED);
    assertFails(ErrorCode.CANCELLED, reading::next);
    assertFails(ErrorCode.INVALID_TICKET, () -> read(info));
  }

  @Test
  void listsALakeAndIngestsNothingInItsName(@TempDir Path folder) throws Exception {
    client.execute(
        ("CREATE CATALOG flight_lake PROPERTIES ('type' = 'iceberg',"
                + " 'iceberg.catalog.type' = 'hadoop', 'warehouse' = '%s')")
            .formatted(folder));
    try {
      client.execute("CREATE DATABASE flight_lake.flight_sql");
      client.execute("CREATE TABLE flight_lake.flight_sql.ingested (in_the_lake BIGINT)");
      assertThat(read(arrow.sql.getCatalogs(arrow.token)).lines())
          .contains("flight_lake", "internal");
      assertThat(read(arrow.sql.getSchemas(null, "flight_sql", arrow.token)))
          .isEqualTo("flight_lake\tflight_sql\ninternal\tflight_sql\n");
      assertThat(read(arrow.sql.getTables("flight_lake", null, null, null, false, arrow.token)))
          .isEqualTo("flight_lake\tflight_sql\tingested\tTABLE\n");
      FlightInfo withColumns =
          arrow.sql.getTables("flight_lake", null, null, null, true, arrow.token);
      try (FlightStream stream =
          arrow.sql.getStream(withColumns.getEndpoints().get(0).getTicket(), arrow.token)) {
        assertThat(stream.next()).isTrue();
        assertThat((byte[]) stream.getRoot().getVector("table_schema").getObject(0))
            .asString(StandardCharsets.ISO_8859_1)
            .contains("in_the_lake");
      }

      arrow.sql.executeUpdate("USE flight_lake.flight_sql", arrow.token);
      assertThat(
              assertFails(
                  ErrorCode.DATABASE_NOT_FOUND,
                  () -> ingest(TableExistsOption.TABLE_EXISTS_OPTION_APPEND)))
          .hasMessageContaining("'flight_lake'");
    } finally {
      arrow.sql.executeUpdate("USE internal.flight_sql", arrow.token);
      client.execute("DROP CATALOG flight_lake");
    }
  }

  private static long ingest(TableExistsOption ifExists) {
    return ingest("ingested", ifExists, Map.of("label", "ingest"));
  }

  private static long ingest(
      String table, TableExistsOption ifExists, Map<String, String> options) {
    try (IntVector numbers = new IntVector("n", arrow.allocator)) {
      numbers.setSafe(0, 42);
      numbers.setValueCount(1);
      var definition =
          TableDefinitionOptions.newBuilder()
              .setIfExists(ifExists)
              .setIfNotExist(
                  TableDefinitionOptions.TableNotExistOption.TABLE_NOT_EXIST_OPTION_CREATE)
              .build();
      return arrow.sql.executeIngest(
          VectorSchemaRoot.of(numbers),
          new FlightSqlClient.ExecuteIngestOptions(table, definition, null, null, options),
          arrow.token);
    }
  }

  private static String read(FlightInfo info) throws Exception {
    StringBuilder text = new StringBuilder();
    for (var endpoint : info.getEndpoints()) {
      try (FlightStream stream = arrow.sql.getStream(endpoint.getTicket(), arrow.token)) {
        while (stream.next()) {
          stream
              .getRoot()
              .contentToTSVString()
              .lines()
              .skip(1)
              .forEach(line -> text.append(line).append('\n'));
        }
      }
    }
    return text.toString();
  }
}
