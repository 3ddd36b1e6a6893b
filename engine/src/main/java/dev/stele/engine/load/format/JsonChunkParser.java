package dev.stele.engine.load.format;

import static dev.stele.engine.function.json.JsonGrammar.isAt;
import static dev.stele.engine.function.json.JsonGrammar.skipBlanks;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.function.json.JsonGrammar;
import dev.stele.engine.function.json.JsonPath;
import dev.stele.engine.function.json.JsonValue;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import java.util.List;

/**
 * Finds the records in chunks of JSON. For use by one thread. Positions that are returned are
 * negative at a fault, as in {@link JsonGrammar}.
 */
final class JsonChunkParser {
  private static final int SHOWN_BYTES = 20;

  private final JsonFormat format;
  private final FieldMapping mapping;
  private final JsonKeys keys;
  private final Scratch scratch;

  JsonChunkParser(JsonFormat format, FieldMapping mapping) {
    this(format, mapping, Batch.MAX_ROWS);
  }

  /** For chunks that have fewer records than this, unless it is a full batch. */
  JsonChunkParser(JsonFormat format, FieldMapping mapping, int mostRows) {
    this.scratch = Scratch.forRows(mostRows);
    this.format = format;
    this.mapping = mapping;
    this.keys = new JsonKeys(mapping.columns());
  }

  static SteleException endsTooSoon() {
    return new SteleException(
        ErrorCode.MALFORMED_INPUT, "The JSON ends too soon: a bracket or a quote is not closed.");
  }

  void parse(Chunk chunk, RowSink sink) {
    Scratch.Mark mark = scratch.mark();
    JsonRows rows = new JsonRows(format, mapping, keys, chunk, sink, scratch);
    if (format.byLine()) {
      parseLines(chunk, rows);
    } else {
      parseValues(chunk, rows);
    }
    rows.flush();
    scratch.release(mark);
  }

  private void parseLines(Chunk chunk, JsonRows rows) {
    byte[] bytes = chunk.bytes;
    for (int at = skipBlanks(bytes, 0, chunk.length); at < chunk.length; ) {
      int limit = ByteSearch.indexOfEither(bytes, at, chunk.length, (byte) '\n', (byte) '\n');
      boolean plain = isPlainRecord(bytes, at);
      int end = plain ? rows.read(at, limit) : JsonGrammar.endOfValue(bytes, at, limit);
      int stop = end < 0 ? ~end : skipBlanks(bytes, end, limit);
      if (end < 0 || stop < limit) {
        rows.reject(
            at,
            limit,
            stop == limit
                ? "the JSON ends too soon. With read_json_by_line, a record must be on one line"
                : notJson(chunk, stop));
      } else if (plain) {
        rows.keep();
      } else {
        addDocument(bytes, at, end, rows);
      }
      at = skipBlanks(bytes, limit, chunk.length);
    }
  }

  /** Nothing tells where a malformed value ends, so one fails the whole input. */
  private void parseValues(Chunk chunk, JsonRows rows) {
    byte[] bytes = chunk.bytes;
    int limit = chunk.length;
    boolean inArray = chunk.inArray;
    for (int at = skipBlanks(bytes, 0, limit); at < limit; at = skipBlanks(bytes, at, limit)) {
      if (inArray && bytes[at] == ']') {
        inArray = false;
        at++;
      } else if (inArray) {
        at = bytes[at] == ',' ? addRecord(skipBlanks(bytes, at + 1, limit), limit, rows) : ~at;
      } else if (bytes[at] == '[' && format.streamsArrays()) {
        inArray = true;
        at = skipBlanks(bytes, at + 1, limit);
        at = isAt(bytes, at, limit, ']') ? at : addRecord(at, limit, rows);
      } else if (isPlainRecord(bytes, at)) {
        at = addRecord(at, limit, rows);
      } else {
        int start = at;
        at = JsonGrammar.endOfValue(bytes, start, limit);
        if (at >= 0) {
          addDocument(bytes, start, at, rows);
        }
      }
      if (at < 0) {
        throw fault(chunk, ~at, rows);
      }
    }
    if (inArray && chunk.last) {
      throw fault(chunk, limit, rows);
    }
  }

  private boolean isPlainRecord(byte[] bytes, int at) {
    return bytes[at] == '{' && format.root() == null;
  }

  private static int addRecord(int start, int limit, JsonRows rows) {
    int end = rows.read(start, limit);
    if (end >= 0) {
      rows.keep();
    }
    return end;
  }

  /** Takes a value that is known to be JSON. */
  private void addDocument(byte[] bytes, int start, int end, JsonRows rows) {
    JsonValue value = JsonValue.at(bytes, start, end);
    JsonPath root = format.root();
    List<JsonValue> found = root == null ? List.of(value) : root.findEach(value);
    if (found.isEmpty()) {
      rows.reject(start, end, "the record has nothing at json_root");
    }
    for (JsonValue each : found) {
      if (format.stripsArrays() && each.kind() == JsonValue.Kind.ARRAY) {
        each.members().forEach(element -> addRecord(element.value().start(), end, rows));
      } else {
        addRecord(each.start(), end, rows);
      }
    }
  }

  /** A bad value on an earlier line is reported first. */
  private static SteleException fault(Chunk chunk, int at, JsonRows rows) {
    rows.flush();
    return at >= chunk.length && chunk.last
        ? endsTooSoon()
        : new SteleException(
            ErrorCode.MALFORMED_INPUT,
            "At %s: %s.".formatted(rows.placeOf(at), notJson(chunk, at)));
  }

  private static String notJson(Chunk chunk, int at) {
    String found = chunk.excerpt(at, Math.min(chunk.length, at + SHOWN_BYTES));
    return "the JSON is malformed where it has '" + found.lines().findFirst().orElse("") + "'";
  }
}
