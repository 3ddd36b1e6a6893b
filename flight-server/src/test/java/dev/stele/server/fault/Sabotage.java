package dev.stele.server.fault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.UUID;

/** A safeguard taken away from outside the product, to show that a run then fails. */
enum Sabotage {
  NONE,
  /** Syncing a segment file does nothing. */
  NO_SYNC,
  /** A commit reaches the log under a label of its own, so the label check never matches. */
  NO_LABEL_CHECK;

  byte[] rewrite(byte[] entry) {
    if (this != NO_LABEL_CHECK
        || !Event.commitsLoad(entry)
        || Event.mentions(entry, "\"attempts\":[")) {
      return entry;
    }
    return new String(entry, ISO_8859_1)
        .replace("\"label\":\"", "\"label\":\"" + UUID.randomUUID())
        .getBytes(ISO_8859_1);
  }
}
