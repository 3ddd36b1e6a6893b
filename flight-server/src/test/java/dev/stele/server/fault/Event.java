package dev.stele.server.fault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stele.engine.metadata.Command;

/** A moment in a node's work at which a fault can strike. */
@SuppressWarnings("ArrayRecordComponent") // Events with bytes are matched, and never compared.
sealed interface Event {
  /** The steps of writing and removing a segment file. */
  enum Disk implements Event {
    CREATED,
    HALF_WRITTEN,
    SYNCING,
    SYNCING_FOLDER,
    FOLDER_SYNCED,
    DELETED
  }

  /** The node is about to send a call. */
  record Calling(String method, byte[] request) implements Event {}

  /** The node has run a call's handler, and not yet replied. */
  record Handled(String method) implements Event {}

  /** The node has had the reply to its call, and not yet acted on it. */
  record Replied(String method, byte[] request) implements Event {}

  /** The node is about to give an entry to the log. */
  record Appending(byte[] entry) implements Event {}

  /** The log has answered an entry of this node's, and the client has not been told. */
  record Appended(byte[] entry) implements Event {}

  /** The node has applied a command, and told nobody. */
  record Applied(Command command) implements Event {}

  /** Whether an entry, or a message with entries, has this text. */
  static boolean mentions(byte[] bytes, String text) {
    return new String(bytes, ISO_8859_1).contains(text);
  }

  /** Whether an entry begins a transaction, or is a later step of one. */
  static boolean stepsTransaction(byte[] entry) {
    return mentions(entry, "\"terms\":") || mentions(entry, "\"transactionId\":");
  }

  /** Whether an entry, or a message with entries, commits a load. */
  static boolean commitsLoad(byte[] bytes) {
    return mentions(bytes, "\"labels\":[{");
  }
}
