package dev.stele.engine.exec.schedule;

import dev.stele.api.type.DataType;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.RowBuffer;
import java.util.Comparator;
import java.util.List;

/** A sink that keeps every row, in no particular order, and accounts for them. */
public final class RowCollector implements Sink {
  private final List<DataType> types;
  private final PerWorker<RowBuffer> buffers;
  private final MemoryReservation reservation;

  public RowCollector(Execution execution, List<DataType> types, MemoryReservation reservation) {
    this.types = types;
    this.buffers = execution.perWorker(_ -> new RowBuffer(types));
    this.reservation = reservation;
  }

  @Override
  public boolean accept(Worker worker, Batch batch) {
    RowBuffer buffer = buffers.get(worker);
    long before = buffer.retainedBytes();
    buffer.append(batch);
    reservation.grow(buffer.retainedBytes() - before);
    return true;
  }

  /** Joins the workers' rows, once they have all arrived. */
  public RowBuffer finish() {
    List<RowBuffer> parts = buffers.all();
    RowBuffer all =
        parts.stream()
            .max(Comparator.comparingInt(RowBuffer::size))
            .orElseGet(() -> new RowBuffer(types));
    parts.remove(all);
    for (RowBuffer part : parts) {
      reservation.grow(part.retainedBytes());
      all.append(part);
    }
    reservation.resize(all.retainedBytes());
    return all;
  }
}
