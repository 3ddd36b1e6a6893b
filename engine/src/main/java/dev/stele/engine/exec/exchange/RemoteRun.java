package dev.stele.engine.exec.exchange;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.exec.schedule.Unit;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's side of one run on one backend. Rows are held back until a mark says up to
 * where their unit is complete, so whatever has been released never needs to be computed again, and
 * whatever has not can be. One thread pulls; any may close it.
 */
final class RemoteRun {
  /** How often a step is tried, while its node is thought to live. */
  private static final int ATTEMPTS = 3;

  private final Exchange exchange;
  private final UUID id;
  private final long node;
  private final List<Portion> work;
  private final Arrivals arrivals;

  /** For each unit, where the rows that have not been released begin. */
  private final long[] positions;

  private final Map<Integer, List<Frame>> held = new HashMap<>();
  private final LongAdder sentBytes = new LongAdder();
  private final LongAdder receivedBytes = new LongAdder();
  private volatile String outcome = "";

  RemoteRun(Exchange exchange, long node, List<Portion> work, Arrivals arrivals) {
    this.exchange = exchange;
    this.id = exchange.open();
    this.node = node;
    this.work = work;
    this.arrivals = arrivals;
    this.positions =
        work.stream().flatMap(portion -> portion.units().stream()).mapToLong(Unit::from).toArray();
  }

  long node() {
    return node;
  }

  /**
   * Sends the inputs and the assignment, and pulls the output to its end.
   *
   * @return null if it gave up, because too much output comes without a mark or no more is wanted
   */
  @Nullable Tally pull(List<Frame> inputs, Assignment assignment) {
    Queue<Frame> unsent = new ArrayDeque<>(inputs);
    unsent.add(Frame.json(Frame.Kind.RUN, assignment));
    long hosting = 0;
    for (int number = 0; arrivals.awaitRoom(); number++) {
      ByteBuffer piece =
          ByteBuffer.wrap(ask(new Step(id, number, hosting, Frame.takePiece(unsent)).write()));
      hosting = piece.getLong();
      for (Frame frame : Frame.read(piece)) {
        switch (frame.kind()) {
          case ROWS -> {
            held.computeIfAbsent(frame.target(), _ -> new ArrayList<>()).add(frame);
            arrivals.hold(frame);
          }
          case MARK -> {
            positions[frame.target()] = frame.position();
            arrivals.release(Objects.requireNonNullElse(held.remove(frame.target()), List.of()));
          }
          case END -> {
            Tally tally = frame.json(Tally.class);
            arrivals.release(takeHeld());
            return tally;
          }
          case BROADCAST, FILTER, RUN -> throw new IllegalStateException("Sent " + frame.kind());
        }
      }
      if (!held.isEmpty() && arrivals.holdsTooMuch()) {
        return null;
      }
    }
    return null;
  }

  /** Drops the rows that are held back, and returns the work that gives them and all the rest. */
  List<Portion> abandon(String reason) {
    outcome = "; " + reason;
    arrivals.drop(takeHeld());
    List<Portion> unfinished = new ArrayList<>();
    int index = 0;
    for (Portion portion : work) {
      List<Unit> left = new ArrayList<>();
      for (Unit unit : portion.units()) {
        long position = positions[index++];
        if (position != Frame.DONE) {
          left.add(unit.resumedAt(position));
        }
      }
      if (!left.isEmpty()) {
        unfinished.add(portion.withUnits(left));
      }
    }
    return unfinished;
  }

  void close() {
    exchange.close(node, id);
  }

  /** The run's line in EXPLAIN ANALYZE. */
  @Override
  public String toString() {
    return "node %d: units=%d sent=%sB received=%sB%s"
        .formatted(node, positions.length, sentBytes, receivedBytes, outcome);
  }

  private List<Frame> takeHeld() {
    List<Frame> all = held.values().stream().flatMap(List::stream).toList();
    held.clear();
    return all;
  }

  private byte[] ask(byte[] step) {
    for (int attempt = 1; ; attempt++) {
      try {
        sentBytes.add(step.length);
        byte[] reply = exchange.peers().ask(node, Step.TAKE, step, Step.TIMEOUT);
        receivedBytes.add(reply.length);
        return reply;
      } catch (SteleException failure) {
        if (failure.code() != ErrorCode.UNAVAILABLE
            || attempt == ATTEMPTS
            || !exchange.peers().isAlive(node)
            || arrivals.isClosed()) {
          throw failure;
        }
      }
    }
  }
}
