package dev.stele.engine.cluster;

import dev.stele.api.error.SteleException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Carries one node's calls to the other members, and theirs to it. Thread-safe. */
public interface Transport {
  /** That of a node which can have no peers. */
  Transport NONE =
      new Transport() {
        @Override
        public CompletableFuture<byte[]> call(
            long node, String method, byte[] request, Duration timeout) {
          return CompletableFuture.failedFuture(
              new NotDeliveredException("This node has no cluster secret.", null));
        }

        @Override
        public void serve(String method, Handler handler) {}
      };

  /** Answers the calls to one method, each on a thread that it may block. */
  interface Handler {
    /** The caller has proved that it is the member with this id. */
    byte[] handle(long caller, byte[] request);
  }

  /**
   * Sends a request at most once, without waiting. The future fails only with a {@link
   * SteleException}: the handler's own, with its code, or else UNAVAILABLE, which says nothing
   * about whether the handler ran or will, unless it is a {@link NotDeliveredException}. What
   * depends on the future must not block.
   */
  CompletableFuture<byte[]> call(long node, String method, byte[] request, Duration timeout);

  /** Until this is called, calls to the method fail with UNAVAILABLE. */
  void serve(String method, Handler handler);
}
