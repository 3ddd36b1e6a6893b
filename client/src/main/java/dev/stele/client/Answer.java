package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.Request;

/** The first message of a server's answer, and the exchange on which any more will come. */
record Answer(ServerConnection connection, FlightCall exchange, FlightData data, Reply reply) {
  /**
   * Sends a request and waits. The caller then calls {@link #finish}, or reads on.
   *
   * @param writes whether a lost answer is OUTCOME_UNKNOWN
   */
  static Answer to(
      Request request, ServerConnection connection, boolean writes, Cancellation cancellation) {
    cancellation.check();
    FlightCall exchange = connection.takeExchange();
    Answer answer;
    try {
      exchange.send(exchange.statements().encode(request));
      // The call is kept, so that the reply can tell whether a write was stopped in time.
      cancellation.onCancel(() -> exchange.send(FlightData.encode(new Request.Cancel())));
      FlightData data = FlightData.parse(exchange.receiveRequired());
      answer = new Answer(connection, exchange, data, exchange.statements().decode(data));
    } catch (SteleException e) {
      SteleException failure = writes ? exchange.failureOfWrite(e, "") : e;
      exchange.cancel();
      connection.release(exchange);
      throw failure;
    } finally {
      cancellation.onCancel(null);
    }
    if (answer.reply instanceof Reply.Failure failure) {
      answer.finish();
      throw answer.refusal(failure);
    }
    return answer;
  }

  /** Gives the exchange back, once the whole answer has come or the call has been cancelled. */
  Reply finish() {
    connection.release(exchange);
    return reply;
  }

  /** A server that cannot reach the rest of its cluster is left for another. */
  SteleException refusal(Reply.Failure failure) {
    SteleException exception = failure.toException();
    if (exception.code() == ErrorCode.UNAVAILABLE) {
      connection.retire();
    }
    return exception;
  }
}
