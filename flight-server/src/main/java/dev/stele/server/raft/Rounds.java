package dev.stele.server.raft;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks one question for many callers, one round at a time. A caller's answer comes from a round
 * that began after it asked, never from the one in progress. Thread-safe.
 */
final class Rounds<T> {
  private final Supplier<CompletableFuture<T>> question;
  private boolean asking;
  private @Nullable CompletableFuture<T> next;

  Rounds(Supplier<CompletableFuture<T>> question) {
    this.question = question;
  }

  CompletableFuture<T> ask() {
    synchronized (this) {
      if (asking) {
        if (next == null) {
          next = new CompletableFuture<>();
        }
        return next;
      }
      asking = true;
    }
    CompletableFuture<T> answer = new CompletableFuture<>();
    begin(answer);
    return answer;
  }

  private void begin(CompletableFuture<T> answer) {
    var _ =
        pose()
            .whenComplete(
                (value, failure) -> {
                  CompletableFuture<T> following = end();
                  if (failure == null) {
                    answer.complete(value);
                  } else {
                    answer.completeExceptionally(failure);
                  }
                  if (following != null) {
                    begin(following);
                  }
                });
  }

  /** A round that did not end, as when no thread can be made, would hold up all later ones. */
  private CompletableFuture<T> pose() {
    try {
      return question.get();
    } catch (RuntimeException | Error e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private synchronized @Nullable CompletableFuture<T> end() {
    CompletableFuture<T> following = next;
    next = null;
    asking = following != null;
    return following;
  }
}
