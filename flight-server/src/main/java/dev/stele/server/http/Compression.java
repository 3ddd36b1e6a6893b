package dev.stele.server.http;

import dev.stele.engine.ingest.Options;
import io.airlift.compress.v3.lzo.LzopHadoopStreams;
import io.airlift.compress.v3.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** How a body is compressed. Bytes that are cut short, or that follow the data, are an error. */
enum Compression {
  PLAIN,
  GZ,
  BZ2,
  LZ4,
  ZSTD,
  DEFLATE,
  LZOP;

  private static final int BUFFER_BYTES = 64 << 10;

  /** A client that gzips its body may say so in both headers, and it is still compressed once. */
  static Compression of(Options headers) {
    String type =
        headers.choice(
            "compress_type", "plain", "gz", "bz2", "lz4", "zstd", "deflate", "lzop", "lzo");
    Compression named = type.equals("lzo") ? LZOP : valueOf(type.toUpperCase(Locale.ROOT));
    if (headers.choice("Content-Encoding", "identity", "gzip").equals("identity")) {
      return named;
    }
    if (named != PLAIN && named != GZ) {
      throw headers.unsupported("Content-Encoding", "gzip", "compress_type is " + type + ".");
    }
    return GZ;
  }

  /** Closing the result frees the decoder, and closes the body. */
  InputStream open(InputStream body) throws IOException {
    return this == PLAIN ? body : new Decoded(new BufferedInputStream(body, BUFFER_BYTES));
  }

  private InputStream decoder(InputStream in) throws IOException {
    return switch (this) {
      case PLAIN -> in;
      case GZ ->
          GzipCompressorInputStream.builder()
              .setInputStream(in)
              .setDecompressConcatenated(true)
              .get();
      case BZ2 -> new BZip2CompressorInputStream(in, true);
      case LZ4 -> new FramedLZ4CompressorInputStream(in, true);
      case ZSTD -> new ZstdInputStream(in);
      case DEFLATE -> new Inflated(in);
      case LZOP -> new LzopHadoopStreams().createInputStream(in);
    };
  }

  /** Says in its failures which compression was expected. */
  private final class Decoded extends BulkInput {
    private final InputStream encoded;
    private final InputStream decoder;

    Decoded(InputStream encoded) throws IOException {
      this.encoded = encoded;
      try {
        decoder = decoder(encoded);
      } catch (IOException | RuntimeException e) {
        throw failure(e);
      }
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      try {
        int count = length == 0 ? 0 : decoder.read(buffer, offset, length);
        if (count < 0
            && (encoded.read() >= 0 || (decoder instanceof Inflated zlib && zlib.readTooFar()))) {
          throw new IOException("other bytes follow the data");
        }
        return count;
      } catch (IOException | RuntimeException e) {
        throw failure(e);
      }
    }

    @Override
    public void close() throws IOException {
      decoder.close();
    }

    private IOException failure(Exception cause) {
      String reason = Objects.requireNonNullElse(cause.getMessage(), "it ends too soon");
      return new IOException(
          "it cannot be decompressed as %s (%s)".formatted(name().toLowerCase(Locale.ROOT), reason),
          cause);
    }
  }

  private static final class Inflated extends InflaterInputStream {
    Inflated(InputStream in) {
      super(in);
    }

    boolean readTooFar() {
      return inf.getRemaining() > 0;
    }
  }
}
