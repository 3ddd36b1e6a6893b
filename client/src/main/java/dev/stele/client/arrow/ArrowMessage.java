package dev.stele.client.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MetadataVersion;

/**
 * An Arrow IPC message on its way out.
 *
 * @param header the flatbuffer
 * @param buffers the parts of the body, each of which is sent {@linkplain #padded padded}
 */
public record ArrowMessage(ByteBuffer header, List<ByteBuffer> buffers) {
  public static final ArrowMessage NONE = new ArrowMessage(ByteBuffer.allocate(0), List.of());

  public static int padded(int length) {
    return (length + 7) & -8;
  }

  public static int bodyLength(List<ByteBuffer> buffers) {
    int length = 0;
    for (ByteBuffer buffer : buffers) {
      length = Math.addExact(length, padded(buffer.remaining()));
    }
    return length;
  }

  /** Writes the body to a buffer that holds zeros. */
  public void putBody(ByteBuffer out) {
    for (ByteBuffer buffer : buffers) {
      int end = out.position() + padded(buffer.remaining());
      out.put(buffer.duplicate()).position(end);
    }
  }

  /** The same with a body of its own, in one buffer. */
  public ArrowMessage copy() {
    ByteBuffer body = ByteBuffer.allocate(bodyLength(buffers));
    putBody(body);
    return new ArrowMessage(header, List.of(body.flip()));
  }

  static ArrowMessage finish(
      FlatBufferBuilder builder, byte headerType, int header, List<ByteBuffer> buffers) {
    builder.finish(
        Message.createMessage(
            builder, MetadataVersion.V5, headerType, header, bodyLength(buffers), 0));
    return new ArrowMessage(builder.dataBuffer(), buffers);
  }
}
