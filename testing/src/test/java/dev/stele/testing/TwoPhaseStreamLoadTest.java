package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TwoPhaseStreamLoadTest {
  private static final HttpApi HTTP = SharedServer.SERVER.http();

  private static Sql sql;

  @BeforeAll
  static void connect() {
    sql = new Sql(SharedServer.SERVER);
    sql.execute("CREATE DATABASE phases");
    sql.execute("CREATE TABLE phases.t (k INT)");
  }

  @BeforeEach
  void empty() {
    sql.execute("TRUNCATE TABLE phases.t");
  }

  @AfterAll
  static void drop() {
    sql.execute("DROP DATABASE phases");
  }

  @Test
  void rowsAppearAtTheCommitAndOnlyOnce() {
    JsonNode reply = load("once", "1\n2\n", Map.of());
    String id = reply.path("TxnId").asText();
    assertThat(reply.path("Status").asText()).isEqualTo("Success");
    assertThat(reply.path("TwoPhaseCommit").textValue()).isEqualTo("true");
    assertThat(reply.path("NumberLoadedRows").asLong()).isEqualTo(2);
    assertThat(HTTP.loadState("phases", "once")).isEqualTo("PRECOMMITTED");
    assertThat(rows()).isEmpty();
    JsonNode refused = load("once", "3\n", Map.of());
    assertThat(refused.path("ExistingJobStatus").asText()).isEqualTo("PRECOMMITTED");
    assertThat(refused.path("Message").asText())
        .contains("Label [once] has already been used, relate to txn [" + id + "]");

    assertThat(end("phases", "commit", "txn_id", id).strip())
        .isEqualTo(
            "{\"status\":\"Success\",\"msg\":\"transaction [%s] commit successfully.\"}", id);
    assertThat(end("phases/t", "commit", "label", "once"))
        .contains("\"Fail\"", "transaction [" + id + "] is already visible, not pre-committed.");
    assertThat(end("phases", "abort", "txn_id", id))
        .contains("transaction [" + id + "] is already VISIBLE, could not abort.");
    assertThat(load("once", "3\n", Map.of()).path("ExistingJobStatus").asText())
        .isEqualTo("FINISHED");
    assertThat(rows()).containsExactly("1", "2");
  }

  @Test
  void anAbortedProbeFreesItsLabel() {
    String probe = load("probe", "", Map.of()).path("TxnId").asText();
    assertThat(end("phases", "abort", "label", "probe")).contains("abort successfully.");
    assertThat(HTTP.loadState("phases", "probe")).isEqualTo("ABORTED");
    String id = load("probe", "1\n", Map.of()).path("TxnId").asText();
    for (String operation : List.of("abort", "commit")) {
      assertThat(end("phases", operation, "txn_id", probe))
          .contains("transaction [" + probe + "] is already aborted. abort reason: ");
    }
    assertThat(end("phases", "commit", "txn_id", id)).contains("Success");
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void aLoadThatFailsOrTimesOutIsAborted() {
    assertThat(load("bad", "x\n", Map.of()).path("Status").asText()).isEqualTo("Fail");
    assertThat(HTTP.loadState("phases", "bad")).isEqualTo("ABORTED");

    load("slow", "1\n", Map.of("timeout", "1"));
    while (!HTTP.loadState("phases", "slow").equals("ABORTED")) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
    assertThat(end("phases", "commit", "label", "slow")).contains("is already aborted");
    assertThat(rows()).isEmpty();
  }

  @Test
  void saysWhatIsWrongWithASecondPhase() {
    String id = load("other", "1\n", Map.of()).path("TxnId").asText();
    assertThat(end("elsewhere", "commit", "txn_id", id)).contains("[" + id + "] not found");
    assertThat(end("phases", "abort", "txn_id", "0")).contains("transaction [0] not found");
    assertThat(end("phases", "abort", "label", "none")).contains("not found, label=none");
    assertThat(end("phases", "finish", "txn_id", id)).contains("must be commit or abort");
    assertThat(end("phases", "commit", "txn_id", "x")).contains("a whole number");
    assertThat(end("phases", "commit", "comment", "x")).contains("txn_id or label");
    assertThat(end("phases", "abort", "txn_id", id)).contains("Success");
  }

  private static JsonNode load(String label, String body, Map<String, String> more) {
    Map<String, String> headers = new HashMap<>(more);
    headers.putAll(Map.of("label", label, "two_phase_commit", "true"));
    return HTTP.streamLoad("phases", "t", headers, body);
  }

  private static String end(String path, String operation, String header, String value) {
    return HTTP.send(
            HTTP.request("/api/" + path + "/_stream_load_2pc")
                .headers("txn_operation", operation, header, value)
                .PUT(HttpRequest.BodyPublishers.noBody()))
        .body();
  }

  private static List<String> rows() {
    return sql.rows("SELECT k FROM phases.t ORDER BY k");
  }
}
