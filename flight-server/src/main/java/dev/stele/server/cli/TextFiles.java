package dev.stele.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a load, as UTF-8 text.
 *
 * @param paths {@code -} is standard input
 * @param encoding null for UTF-8
 */
record TextFiles(List<String> paths, @Nullable Charset encoding) {
  static final int SAMPLE_BYTES = 1 << 20;

  static String nameOf(String path) {
    return path.equals("-") ? "standard input" : path;
  }

  InputStream open(String path, ProgressBar progress) throws IOException {
    InputStream in =
        progress.watch(path.equals("-") ? System.in : Files.newInputStream(Path.of(path)));
    try {
      InputStream plain = path.endsWith(".gz") ? new GzipCompressorInputStream(in, true) : in;
      return encoding == null
          ? plain
          : ReaderInputStream.builder()
              .setReader(new InputStreamReader(plain, encoding.newDecoder()))
              .setCharset(UTF_8)
              .get();
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Standard input and pipes give their bytes once, even where a file stands behind them. */
  boolean areReplayable() {
    return paths.stream()
        .allMatch(
            path ->
                !path.equals("-")
                    && !path.startsWith("/dev/")
                    && Files.isRegularFile(Path.of(path)));
  }

  /** A bar for one pass over them, which shows only on a terminal. */
  ProgressBar progress(String verb) {
    boolean terminal =
        Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    return new ProgressBar(
        terminal ? System.err : null,
        verb,
        areReplayable() ? paths.stream().mapToLong(path -> new File(path).length()).sum() : 0);
  }
}
