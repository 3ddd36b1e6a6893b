package dev.stele.server.http;

import dev.stele.api.error.LabelExistsException;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.transform.Verdicts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The fields of Doris's reply to a Stream Load, filled in as the load goes on. */
final class StreamLoadReply {
  private static final List<String> COUNTERS =
      List.of(
          "NumberTotalRows",
          "NumberLoadedRows",
          "NumberFilteredRows",
          "NumberUnselectedRows",
          "LoadBytes",
          "LoadTimeMs",
          "BeginTxnTimeMs",
          "StreamLoadPutTimeMs",
          "ReadDataTimeMs",
          "WriteDataTimeMs",
          "ReceiveDataTimeMs",
          "CommitAndPublishTimeMs");

  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final long start = System.nanoTime();
  private long stageStart = start;

  StreamLoadReply() {
    fields.put("TxnId", -1);
    fields.put("Label", "");
    fields.put("Comment", "");
    fields.put("TwoPhaseCommit", "false");
    fields.put("Status", "Success");
    fields.put("Message", "OK");
    COUNTERS.forEach(counter -> fields.put(counter, 0));
  }

  void requested(@Nullable String label, String comment) {
    fields.put("Label", Objects.requireNonNullElse(label, ""));
    fields.put("Comment", comment);
  }

  void twoPhase() {
    fields.put("TwoPhaseCommit", "true");
  }

  void groupCommit() {
    fields.put("GroupCommit", true);
  }

  void begun(Load load) {
    fields.put("TxnId", load.transactionId());
    fields.put("Label", load.label());
    fields.put("BeginTxnTimeMs", endStage());
  }

  void received(TimedBody body) {
    long millis = endStage();
    fields.put("LoadBytes", body.bytes());
    fields.put("ReadDataTimeMs", body.waited().toMillis());
    fields.put("WriteDataTimeMs", millis);
    fields.put("ReceiveDataTimeMs", millis);
  }

  void counted(Verdicts verdicts) {
    fields.put("NumberTotalRows", verdicts.total());
    fields.put("NumberFilteredRows", verdicts.rejected());
    fields.put("NumberUnselectedRows", verdicts.unselected());
  }

  void rejectionsAt(String url) {
    fields.put("ErrorURL", url);
  }

  void committed(long rows) {
    fields.put("NumberLoadedRows", rows);
    fields.put("CommitAndPublishTimeMs", endStage());
  }

  void labelExists(LabelExistsException refusal) {
    fields.put("Status", "Label Already Exists");
    fields.put("ExistingJobStatus", refusal.existingJobStatus());
    fields.put("Message", refusal.getMessage());
  }

  void failed(String message) {
    fields.put("Status", "Fail");
    fields.put("Message", message);
  }

  Map<String, Object> fields() {
    fields.put("LoadTimeMs", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    return fields;
  }

  private long endStage() {
    long previous = stageStart;
    stageStart = System.nanoTime();
    return TimeUnit.NANOSECONDS.toMillis(stageStart - previous);
  }
}
