package dev.stele.engine.backup;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * What one backup holds. Its file is:
 *
 * <pre>
 * a line  "stele-backup", the format version, and the CRC32C of the rest in hex, between spaces
 * JSON    this record
 * </pre>
 */
public record Manifest(List<Table> tables, List<ViewDescriptor> views) {
  private static final int VERSION = 1;
  private static final Pattern HEAD = Pattern.compile("stele-backup (\\d{1,9}) (\\p{XDigit}{8})\n");
  private static final int LONGEST_HEAD = 40;

  /** A table's definition, and its segments with the rows that had been deleted from them. */
  public record Table(TableDescriptor descriptor, List<SegmentState> segments) {
    public String name() {
      return descriptor.name().table();
    }
  }

  /** A database's tables and views or, if there are names, just those. */
  public static Manifest of(Snapshot snapshot, String database, List<String> names) {
    List<Table> tables = new ArrayList<>();
    for (String name : snapshot.database(database).tables().keySet()) {
      TableState table = snapshot.queried(TableName.internal(database, name));
      tables.add(
          new Table(
              table.descriptor(),
              table.tablets().flatMap(tablet -> tablet.segments().stream()).toList()));
    }
    return new Manifest(tables, List.copyOf(snapshot.database(database).views().values()))
        .only(names);
  }

  /** The tables and views with these names, each of which it must have; all, if there are none. */
  public Manifest only(List<String> names) {
    for (String name : names) {
      if (!names().contains(name)) {
        throw new SteleException(
            ErrorCode.TABLE_NOT_FOUND, "There is no '" + name + "' among " + names() + ".");
      }
    }
    return names.isEmpty()
        ? this
        : new Manifest(
            tables.stream().filter(table -> names.contains(table.name())).toList(),
            views.stream().filter(view -> names.contains(view.name().table())).toList());
  }

  /** Those of its tables and views. */
  public List<String> names() {
    return Stream.concat(
            tables.stream().map(Table::name), views.stream().map(view -> view.name().table()))
        .toList();
  }

  public long rowCount() {
    return segments().mapToLong(SegmentState::liveRows).sum();
  }

  Stream<SegmentState> segments() {
    return tables.stream().flatMap(table -> table.segments().stream());
  }

  byte[] toBytes() {
    byte[] json = Json.write(this);
    byte[] head =
        String.format(Locale.ROOT, "stele-backup %d %s\n", VERSION, checksum(json))
            .getBytes(StandardCharsets.US_ASCII);
    return ByteBuffer.allocate(head.length + json.length).put(head).put(json).array();
  }

  static Manifest parse(byte[] file, String place) {
    Matcher head =
        HEAD.matcher(
            new String(file, 0, Math.min(file.length, LONGEST_HEAD), StandardCharsets.US_ASCII));
    boolean headed = head.lookingAt();
    if (headed && Integer.parseInt(head.group(1)) > VERSION) {
      throw new SteleException(
          ErrorCode.UNSUPPORTED_FORMAT,
          "%s has format version %s, and this release reads version %d. Use a newer one."
              .formatted(place, head.group(1), VERSION));
    }
    byte[] json = Arrays.copyOfRange(file, headed ? head.end() : 0, file.length);
    if (!headed || !head.group(2).equals(checksum(json))) {
      throw new SteleException(
          ErrorCode.CORRUPT_DATA, place + " is damaged, or is not the manifest of a backup.");
    }
    return Json.read(json, Manifest.class);
  }

  private static String checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
