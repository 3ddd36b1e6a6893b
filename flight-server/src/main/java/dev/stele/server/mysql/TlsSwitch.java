package dev.stele.server.mysql;

import dev.stele.server.tls.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import javax.net.ssl.SSLEngine;

/** Starts TLS if a client's first packet asks for it, and then leaves the pipeline. */
final class TlsSwitch extends ByteToMessageDecoder {
  private static final int REQUEST_BYTES = 32;

  private final Tls tls;

  TlsSwitch(Tls tls) {
    this.tls = tls;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (in.readableBytes() < PacketDecoder.HEADER_BYTES + REQUEST_BYTES) {
      return;
    }
    int start = in.readerIndex();
    if (in.getUnsignedMediumLE(start) == REQUEST_BYTES
        && (in.getIntLE(start + PacketDecoder.HEADER_BYTES) & Capabilities.TLS) != 0) {
      in.skipBytes(PacketDecoder.HEADER_BYTES + REQUEST_BYTES);
      SSLEngine engine = tls.serving().createSSLEngine();
      engine.setUseClientMode(false);
      context.pipeline().addAfter(context.name(), null, new SslHandler(engine));
    }
    // What has been read beyond goes to the next handler.
    context.pipeline().remove(this);
  }
}
