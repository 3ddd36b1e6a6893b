package dev.stele.server.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.MetadataLog;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A machine that keeps the word of each entry, and replies with how many it has. */
final class Words implements MetadataLog.Machine {
  volatile List<String> words = new CopyOnWriteArrayList<>();
  volatile int restored;

  static byte[] entry(String word, int padding) {
    return (word + " ".repeat(padding)).getBytes(UTF_8);
  }

  @Override
  public byte[] apply(byte[] entry) {
    String text = new String(entry, UTF_8);
    if (text.startsWith("unreadable")) {
      throw new SteleException(ErrorCode.UNSUPPORTED_FORMAT, "an unreadable entry");
    }
    words.add(text.strip());
    return Integer.toString(words.size()).getBytes(UTF_8);
  }

  @Override
  public void save(OutputStream out) throws IOException {
    out.write(String.join(" ", words).getBytes(UTF_8));
  }

  @Override
  public void restore(InputStream in) throws IOException {
    String text = new String(in.readAllBytes(), UTF_8);
    words = new CopyOnWriteArrayList<>(text.isEmpty() ? new String[0] : text.split(" ", -1));
    restored = words.size();
  }
}
