package dev.stele.catalogs.storage;

import dev.stele.api.error.SteleException;
import dev.stele.engine.source.external.FileFolder;
import java.io.FileNotFoundException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.stream.Collectors;

/** One folder of a storage. */
public record StoredFolder(Storage storage, String location) implements FileFolder {
  @Override
  public Map<String, Long> sizes(String subfolder) {
    try {
      return storage.list(locate(subfolder), false).stream()
          .collect(Collectors.toMap(StoredFile::name, StoredFile::size));
    } catch (SteleException e) {
      if (e.getCause() instanceof NoSuchFileException
          || e.getCause() instanceof FileNotFoundException) {
        return Map.of();
      }
      throw e;
    }
  }

  @Override
  public void read(String name, long position, byte[] target) {
    storage.read(locate(name), position, target, 0, target.length);
  }

  @Override
  public FileFolder.Output create(String name) {
    return new NewFile(storage, locate(name));
  }

  @Override
  public void delete(String name) {
    storage.delete(locate(name));
  }

  @Override
  public String locate(String name) {
    return Storage.child(location, name);
  }
}
