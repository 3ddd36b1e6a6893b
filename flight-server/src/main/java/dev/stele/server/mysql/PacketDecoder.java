package dev.stele.server.mysql;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.memory.MemoryReservation;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a client's bytes into packets. A frame of the greatest length is continued by the next.
 *
 * <pre>
 * frame = length:u24  sequence:u8  byte*      (little-endian, as all of the protocol is)
 * </pre>
 */
final class PacketDecoder extends ByteToMessageDecoder {
  static final int HEADER_BYTES = 4;
  static final int FULL_FRAME = 0xFFFFFF;

  /** A smaller packet is not worth a place in the memory budget. */
  private static final int UNCOUNTED_BYTES = 64 << 10;

  private final MemoryBudget memory;
  private final IntSupplier mostBytes;
  private byte[] payload = {};
  private int filled;
  private boolean inFrame;
  private boolean continued;
  private int sequence;
  private @Nullable MemoryReservation reservation;
  private boolean failed;

  PacketDecoder(MemoryBudget memory, IntSupplier mostBytes) {
    this.memory = memory;
    this.mostBytes = mostBytes;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (failed) {
      in.skipBytes(in.readableBytes());
      return;
    }
    if (!inFrame) {
      if (in.readableBytes() < HEADER_BYTES) {
        return;
      }
      beginFrame(in.readUnsignedMediumLE(), in.readUnsignedByte());
    }
    int count = Math.min(in.readableBytes(), payload.length - filled);
    in.readBytes(payload, filled, count);
    filled += count;
    inFrame = filled < payload.length;
    if (!inFrame && !continued) {
      out.add(new Packet(payload, sequence, reservation));
      payload = new byte[0];
      filled = 0;
      reservation = null;
    }
  }

  @Override
  protected void handlerRemoved0(ChannelHandlerContext context) {
    if (reservation != null) {
      reservation.close();
    }
  }

  private void beginFrame(int length, int itsSequence) {
    failed = true;
    int total = filled + length;
    if (total > mostBytes.getAsInt()) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED, "A packet may have " + mostBytes.getAsInt() + " bytes");
    }
    if (total > UNCOUNTED_BYTES) {
      reservation = reservation != null ? reservation : memory.newReservation("A MySQL packet");
      if (!reservation.tryResize(total)) {
        throw new SteleException(
            ErrorCode.MEMORY_LIMIT_EXCEEDED, "The server has no memory for so large a packet now");
      }
    }
    payload = Arrays.copyOf(payload, total);
    continued = length == FULL_FRAME;
    sequence = itsSequence;
    failed = false;
  }
}
