package dev.stele.engine.load.format;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Reads messages, each of which holds whole records. It joins them into chunks wherever a fault in
 * one cannot spill into the next, and parses the others one by one. For use by one thread.
 */
public final class MessageReader {
  private final RecordCutter cutter;
  private final Predicate<Chunk> isSelfContained;
  private final BiConsumer<Chunk, RowSink> joinedParser;
  private final Supplier<BiConsumer<Chunk, RowSink>> loneParsers;
  private final Chunk joined = new Chunk();
  private final Chunk message = new Chunk();
  private BiConsumer<Chunk, RowSink> loneParser;

  private MessageReader(
      RecordCutter cutter,
      Predicate<Chunk> isSelfContained,
      BiConsumer<Chunk, RowSink> joinedParser,
      Supplier<BiConsumer<Chunk, RowSink>> loneParsers) {
    this.cutter = cutter;
    this.isSelfContained = isSelfContained;
    this.joinedParser = joinedParser;
    this.loneParsers = loneParsers;
    this.loneParser = loneParsers.get();
  }

  /** For a format whose lines end with line feeds. */
  public static MessageReader of(CsvFormat format, FieldMapping mapping) {
    CsvCutter cutter = new CsvCutter(format);
    return new MessageReader(
        cutter,
        text -> cutter.cut(text, text.length, false) == text.length,
        new ChunkParser(format, mapping)::parse,
        () -> new ChunkParser(format, mapping)::parse);
  }

  public static MessageReader of(JsonFormat format, FieldMapping mapping) {
    JsonFormat byLine = new JsonFormat(format.paths(), format.root(), format.stripsArrays(), true);
    return new MessageReader(
        new JsonCutter(byLine),
        text -> format.byLine() || ByteSearch.count(text.bytes, 0, text.length, (byte) '\n') == 1,
        new JsonChunkParser(byLine, mapping)::parse,
        () -> new JsonChunkParser(format, mapping)::parse);
  }

  /** Gives the sink the records of these messages, in order. A malformed one is rejected. */
  public void read(List<byte[]> messages, RowSink sink) {
    joined.length = 0;
    for (byte[] value : messages) {
      if (take(value) && isSelfContained.test(message)) {
        byte[] bytes = joined.withRoom(joined.length + message.length);
        System.arraycopy(message.bytes, 0, bytes, joined.length, message.length);
        joined.length += message.length;
      } else if (message.length > 0) {
        parse(joined, joinedParser, sink);
        parseAlone(sink);
      }
      if (joined.length >= ChunkReader.CHUNK_BYTES) {
        parse(joined, joinedParser, sink);
      }
    }
    parse(joined, joinedParser, sink);
  }

  /** Copies a message, without a byte-order mark and with a line feed, unless it is empty. */
  private boolean take(byte[] value) {
    byte[] mark = ChunkReader.UTF_8_MARK;
    boolean marked = Arrays.mismatch(value, mark) == mark.length && value.length > mark.length;
    int start = marked ? mark.length : 0;
    message.length = value.length - start;
    if (message.length == 0) {
      return false;
    }
    byte[] bytes = message.withRoom(message.length + 1);
    System.arraycopy(value, start, bytes, 0, message.length);
    if (bytes[message.length - 1] != '\n') {
      bytes[message.length++] = '\n';
    }
    return true;
  }

  private void parseAlone(RowSink sink) {
    String text = message.excerpt(0, message.length);
    try {
      parse(message, loneParser, sink);
    } catch (SteleException e) {
      if (e.code() != ErrorCode.MALFORMED_INPUT) {
        throw e;
      }
      loneParser = loneParsers.get();
      sink.reject(e, () -> text);
    }
  }

  /** Empties the chunk. */
  private void parse(Chunk chunk, BiConsumer<Chunk, RowSink> parser, RowSink sink) {
    if (chunk.length > 0) {
      chunk.length = cutter.cut(chunk, chunk.length, true);
      chunk.last = true;
      chunk.firstLine = 1;
      chunk.lineCount = ByteSearch.count(chunk.bytes, 0, chunk.length, (byte) '\n');
      parser.accept(chunk, sink);
      chunk.length = 0;
    }
  }
}
