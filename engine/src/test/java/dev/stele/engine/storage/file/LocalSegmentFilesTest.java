package dev.stele.engine.storage.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalSegmentFilesTest {
  @TempDir Path folder;
  private SegmentFiles files;

  @BeforeEach
  void open() throws IOException {
    files = new LocalSegmentFiles(folder);
  }

  @AfterEach
  void close() throws IOException {
    files.close();
  }

  @Test
  void readsMoreFilesThanItKeepsOpen() throws IOException {
    for (int id = 0; id < 100; id++) {
      write(id);
    }
    for (int i = 0; i < 200; i++) {
      assertThat(secondByte(i % 100)).isEqualTo(i % 100);
    }
  }

  @Test
  void anInterruptedReaderHarmsNobody() throws IOException {
    write(7);
    Thread.currentThread().interrupt();
    try {
      assertThat(secondByte(7)).isEqualTo(7);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(secondByte(7)).isEqualTo(7);
  }

  @Test
  void listsOnlyItsOwnFilesAndOverwritesNone() throws IOException {
    write(Long.MAX_VALUE);
    Files.writeString(folder.resolve("notes.seg"), "someone else's");

    assertThat(files.list()).containsExactly(Long.MAX_VALUE);
    assertThatThrownBy(() -> write(Long.MAX_VALUE)).isInstanceOf(FileAlreadyExistsException.class);
    files.delete(Long.MAX_VALUE);
    assertThat(files.list()).isEmpty();
  }

  @Test
  void saysHowShortAFileIs() throws IOException {
    write(1);

    assertThatThrownBy(() -> files.read(1, 1, new byte[8]))
        .isInstanceOf(EOFException.class)
        .hasMessage("expected a file of at least 9 bytes, but found 2");
  }

  private void write(long id) throws IOException {
    try (SegmentFiles.Output file = files.create(id)) {
      file.write(new byte[] {0, (byte) id}, 0, 2);
    }
  }

  private int secondByte(long id) throws IOException {
    byte[] read = new byte[1];
    files.read(id, 1, read);
    return read[0];
  }
}
