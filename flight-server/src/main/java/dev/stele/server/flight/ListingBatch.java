package dev.stele.server.flight;

import dev.stele.client.arrow.ArrowMessage;
import dev.stele.client.wire.FlightData;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a listing as a message, in one of the schemas that Flight SQL fixes. */
final class ListingBatch {
  private ListingBatch() {}

  /** A list is given as text, with commas between its items. */
  static byte[] encode(Schema schema, List<List<?>> rows) {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator)) {
      root.allocateNew();
      for (int row = 0; row < rows.size(); row++) {
        for (int column = 0; column < rows.get(row).size(); column++) {
          set(root.getVector(column), row, rows.get(row).get(column));
        }
      }
      root.setRowCount(rows.size());
      return encode(root);
    }
  }

  static byte[] encode(VectorSchemaRoot root) {
    try (ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
      List<ByteBuffer> buffers = batch.getBuffers().stream().map(ListingBatch::copy).toList();
      return FlightData.encode(
          new ArrowMessage(MessageSerializer.serializeMetadata(batch, IpcOption.DEFAULT), buffers));
    }
  }

  private static void set(FieldVector vector, int row, @Nullable Object value) {
    switch (value) {
      case null -> vector.setNull(row);
      case String text when vector instanceof ListVector list -> {
        List<String> items = List.of(text.split(",", -1));
        int first = list.startNewValue(row);
        for (int i = 0; i < items.size(); i++) {
          set(list.getDataVector(), first + i, items.get(i));
        }
        list.endValue(row, items.size());
      }
      case String text -> set(vector, row, text.getBytes(StandardCharsets.UTF_8));
      case Integer number -> ((IntVector) vector).setSafe(row, number);
      case Boolean truth -> ((BitVector) vector).setSafe(row, truth ? 1 : 0);
      default -> ((BaseVariableWidthVector) vector).setSafe(row, (byte[]) value);
    }
  }

  private static ByteBuffer copy(ArrowBuf buffer) {
    byte[] bytes = new byte[Math.toIntExact(buffer.readableBytes())];
    buffer.getBytes(buffer.readerIndex(), bytes);
    return ByteBuffer.wrap(bytes);
  }
}
