package dev.stele.server.peer;

import java.io.IOException;
import java.net.Socket;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * The connections that have yet to prove the secret. Their number bounds the threads that strangers
 * can hold. Past it the oldest is closed, so those that dawdle keep no member out. Thread-safe.
 */
final class Handshakes {
  private final int limit;
  private final SequencedSet<Socket> pending = new LinkedHashSet<>();

  Handshakes(int limit) {
    this.limit = limit;
  }

  synchronized void begin(Socket socket) {
    pending.add(socket);
    if (pending.size() > limit) {
      try {
        pending.removeFirst().close();
      } catch (IOException _) {
        // Its thread still ends when its next read times out.
      }
    }
  }

  synchronized void end(Socket socket) {
    pending.remove(socket);
  }
}
