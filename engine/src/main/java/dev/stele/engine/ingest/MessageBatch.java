package dev.stele.engine.ingest;

import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.format.MessageReader;
import dev.stele.engine.load.transform.Intake;
import dev.stele.engine.load.transform.Verdicts;
import dev.stele.engine.metadata.Advance;
import dev.stele.engine.metadata.JobPartition;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Consecutive messages of one partition, which land together or not at all. */
final class MessageBatch implements AutoCloseable {
  private final long jobId;
  private final JobPartition partition;
  private final Verdicts verdicts;
  private final Load load;
  private final Intake intake;
  private final MessageReader reader;
  private long bytes;
  private long end;

  /** The first function is given the means to learn how far the load has come. */
  MessageBatch(
      long jobId,
      JobPartition partition,
      JobOptions options,
      Function<Supplier<Advance>, Load> loads,
      BiFunction<Load, Verdicts, Intake> intakes) {
    this.jobId = jobId;
    this.partition = partition;
    this.verdicts = new Verdicts(options.allowsErrors() ? 1 : 0);
    this.load = loads.apply(this::advance);
    try {
      this.intake = intakes.apply(load, verdicts);
      this.reader = options.readers().apply(intake);
    } catch (RuntimeException | Error e) {
      load.close();
      throw e;
    }
  }

  /** Fails on a bad row, unless the job allows some. */
  void add(List<Topic.Message> messages) {
    List<byte[]> values = messages.stream().map(Topic.Message::value).toList();
    bytes += values.stream().mapToLong(value -> value.length).sum();
    reader.read(values, intake.textSink());
  }

  Verdicts verdicts() {
    return verdicts;
  }

  long bytes() {
    return bytes;
  }

  /** Commits or shows the rows, and moves the partition to this offset. */
  void finish(long nextOffset) {
    end = nextOffset;
    load.commit();
  }

  @Override
  public void close() {
    load.close();
  }

  private Advance advance() {
    JobPartition.Progress from = partition.shown();
    List<Verdicts.Rejection> bad = verdicts.listed();
    JobPartition.Progress to =
        new JobPartition.Progress(
            end,
            from.loadedRows() + verdicts.total() - verdicts.rejected() - verdicts.unselected(),
            from.errorRows() + verdicts.rejected(),
            from.unselectedRows() + verdicts.unselected(),
            from.bytes() + bytes,
            bad.isEmpty()
                ? from.lastError()
                : "A row of partition %d was left out, in the batch of offsets %d to %d. %s"
                    .formatted(partition.number(), from.offset(), end - 1, bad.getLast().reason()));
    return new Advance(jobId, partition.number(), partition.epoch(), from.offset(), to);
  }
}
