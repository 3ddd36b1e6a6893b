package dev.stele.engine.storage.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.MemoryFiles;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DamagedSegmentTest {
  private final MemoryFiles files = new MemoryFiles();
  private final SegmentStore store = new SegmentStore(files, 0);
  private final TestTable table =
      TestTable.of(1, DataType.BIGINT, DataType.STRING, DataType.STRING);
  private final SegmentRef ref =
      table
          .load(
              store,
              IntStream.range(0, 20)
                  .mapToObj(
                      i ->
                          List.of(
                              Literal.of(i * 37L % 101),
                              Literal.of("v" + i % 3),
                              Literal.of("w" + i)))
                  .toList())
          .getFirst();

  @Test
  void everyFlippedBitIsFound() {
    assertThat(failureOfReading(table)).isNull();
    for (int bit = 0; bit < ref.length() * 8; bit++) {
      flip(bit);
      assertThat(failureOfReading(table))
          .as("bit %d", bit)
          .returns(ErrorCode.CORRUPT_DATA, SteleException::code);
      flip(bit);
    }
  }

  @Test
  void theErrorNamesThePlaceAndBothChecksums() {
    flip(9);

    assertThat(failureOfReading(table))
        .hasMessageStartingWith(
            "Cannot read column 'c0' of table db.t, at offset 0 of file " + ref.fileId())
        .hasMessageFindingMatch("expected checksum \\w{8}, but found \\w{8}");
  }

  @Test
  void aTruncatedFileIsCorrupt() {
    files.edit(ref.fileId(), bytes -> Arrays.copyOf(bytes, bytes.length - 1));

    assertThat(failureOfReading(table).code()).isEqualTo(ErrorCode.CORRUPT_DATA);
  }

  @Test
  void aColumnOfAnotherTypeIsNotMisread() {
    assertThat(failureOfReading(TestTable.of(0, DataType.DOUBLE)))
        .hasMessageContaining("expected type DOUBLE, but found BIGINT");
  }

  @Test
  void aNewerVersionIsUnsupportedRatherThanCorrupt() {
    files.edit(
        ref.fileId(),
        bytes -> {
          ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
          int length = file.putInt(bytes.length - 16, 2).getInt(bytes.length - 12);
          file.putInt(bytes.length - 8, PageRef.checksum(bytes, bytes.length - 8 - length, length));
          return bytes;
        });

    assertThat(failureOfReading(table))
        .hasMessageContaining("expected format version 1, but found 2")
        .returns(ErrorCode.UNSUPPORTED_FORMAT, SteleException::code);
  }

  private void flip(int bit) {
    files.edit(
        ref.fileId(),
        bytes -> {
          bytes[bit / 8] ^= (byte) (1 << (bit % 8));
          return bytes;
        });
  }

  private SteleException failureOfReading(TestTable schema) {
    return catchThrowableOfType(
        SteleException.class,
        () -> {
          Segment segment = schema.open(store, ref);
          schema.read(segment);
          schema.descriptor().columns().forEach(column -> segment.column(column.id()).readSketch());
        });
  }
}
