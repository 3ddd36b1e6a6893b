package dev.stele.server.peer;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.NotDeliveredException;

/**
 * The answer to a call, or to a hello.
 *
 * @param body the handler's result, or else the JSON of a {@link Failure}
 */
@SuppressWarnings("ArrayRecordComponent")
record Reply(Status status, byte[] body) {
  static final Reply WELCOME = new Reply(Status.DONE, new byte[0]);

  /** Each with the letter that stands for it on the wire. */
  enum Status {
    DONE('D'),
    /** The handler failed. */
    FAILED('F'),
    /** No handler ran. */
    REFUSED('R'),
    /** No handler ran, because the caller is no longer a member. */
    REMOVED('X');

    final char letter;

    Status(char letter) {
      this.letter = letter;
    }
  }

  record Failure(ErrorCode code, String message) {}

  static Reply of(Status status, ErrorCode code, String message) {
    return new Reply(status, Json.write(new Failure(code, message)));
  }

  boolean isDone() {
    return status == Status.DONE;
  }

  /** The failure as the other node put it. */
  SteleException failure() {
    Failure failure = Json.read(body, Failure.class);
    return new SteleException(failure.code, failure.message);
  }

  /** The failure as the transport's callers are to see it. */
  SteleException callFailure() {
    SteleException failure = failure();
    return status == Status.FAILED
        ? failure
        : new NotDeliveredException(failure.getMessage(), null);
  }
}
