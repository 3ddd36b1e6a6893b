package dev.stele.catalogs.storage;

import dev.stele.api.error.SteleException;
import dev.stele.engine.source.external.FileFolder;
import java.io.IOException;

/** A file that is being written, and appears whole once it is finished. For one thread. */
public final class NewFile implements FileFolder.Output {
  private final String location;
  private final Draft draft;
  private long size;
  private boolean ended;

  /** Fails if the file exists. */
  public NewFile(Storage storage, String location) {
    this.location = location;
    this.draft = storage.create(location);
  }

  public long size() {
    return size;
  }

  @Override
  public void write(byte[] bytes, int from, int length) {
    try {
      draft.out().write(bytes, from, length);
      size += length;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Makes the file appear, durably. Fails if another has taken its name meanwhile. */
  @Override
  public void finish() {
    try {
      draft.publish();
      ended = true;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public SteleException failure(IOException cause) {
    return Storage.failure("write", location, cause);
  }

  @Override
  public void close() {
    if (!ended) {
      ended = true;
      try {
        draft.discard();
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }
}
