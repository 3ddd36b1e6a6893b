package dev.stele.server.fault;

import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentCopy;
import dev.stele.engine.storage.local.LocalCopies;
import dev.stele.engine.storage.local.Stocktaking;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/**
 * What a node's disk would have after a power loss, whatever the node believes.
 *
 * @param files by id, the segments on record for the node that each file has with the right
 *     checksum
 */
record Inventory(Map<Long, List<SegmentRef>> files) {
  static Inventory of(Machine machine, Holders holders) {
    Map<Long, List<SegmentRef>> files = new TreeMap<>();
    machine
        .disk()
        .durable()
        .forEach(
            (id, bytes) -> {
              try (LocalCopies file = new LocalCopies(FaultyDisk.holding(id, bytes))) {
                var _ = Stocktaking.of(file, holders, machine.id());
                files.put(
                    id,
                    file.segments().stream()
                        .filter(segment -> holders.of(segment).contains(machine.id()))
                        .filter(segment -> file.read(segment, copy -> isSound(segment, copy)))
                        .toList());
              }
            });
    return new Inventory(files);
  }

  Set<SegmentRef> segments() {
    return files.values().stream().flatMap(List::stream).collect(Collectors.toSet());
  }

  /** The segments of which the metadata says that the node has a sound copy, though it has none. */
  List<SegmentRef> lacking(Machine machine, Holders holders) {
    Set<SegmentRef> found = segments();
    return holders.segments().stream()
        .filter(
            segment -> holders.sound(segment).contains(machine.id()) && !found.contains(segment))
        .toList();
  }

  private static boolean isSound(SegmentRef segment, SegmentCopy copy) {
    byte[] bytes = new byte[Math.toIntExact(segment.length())];
    try {
      copy.read(0, bytes);
    } catch (IOException _) {
      return false;
    }
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return (int) checksum.getValue() == segment.checksum();
  }
}
