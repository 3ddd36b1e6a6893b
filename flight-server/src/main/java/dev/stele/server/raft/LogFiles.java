package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;

/**
 * What Ratis leaves undone to tell a crash from damage. Ratis writes each log file, named {@code
 * log_FIRST-LAST} or {@code log_inprogress_FIRST}, over zeros:
 *
 * <pre>
 * "RaftLog1"  (length:varint  entry  checksum:i32)*  0*
 * </pre>
 */
final class LogFiles {
  private static final int HEADER_BYTES = 8;
  private static final int SECTOR_BYTES = 512;

  private LogFiles() {}

  /**
   * Refuses a log that does not carry on from the snapshot, and drops an entry that a crash cut
   * short. Returns the index of the last entry, or the snapshot's if that is higher.
   *
   * @param received whether the snapshot came from a leader, and so replaced the whole log
   */
  static long recover(RaftStorage storage, long snapshotIndex, boolean received)
      throws IOException {
    List<Path> files =
        LogSegmentPath.getLogSegmentPaths(storage).stream().map(LogSegmentPath::getPath).toList();
    boolean complete =
        files.isEmpty()
            ? snapshotIndex == RaftLog.INVALID_LOG_INDEX || received
            : firstIndex(files.getFirst()) <= snapshotIndex + 1;
    if (!complete) {
      throw new SteleException(
          ErrorCode.CORRUPT_DATA,
          "its snapshot or a part of its log is missing. In a cluster, replace this node with a new"
              + " one. On a single node, restore the data folder from a backup.");
    }
    long lastIndex = files.isEmpty() ? RaftLog.INVALID_LOG_INDEX : lastIndex(files.getLast());
    if (received && lastIndex < snapshotIndex) {
      // A crash came before Ratis discarded them, and it would now append after a gap.
      for (Path file : files) {
        Files.delete(file);
      }
    }
    return Math.max(lastIndex, snapshotIndex);
  }

  /** Makes the names of the log's files and folders durable, up to the data folder's own. */
  static void syncFolders(Path folder, RaftGroupId group) throws IOException {
    Path groupFolder = folder.resolve(group.getUuid().toString());
    for (Path each :
        List.of(groupFolder.resolve("current"), groupFolder, folder, folder.resolve(".."))) {
      sync(each);
    }
  }

  static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    }
  }

  private static long firstIndex(Path file) {
    return Long.parseLong(file.getFileName().toString().replaceAll("^\\D+|-.*", ""));
  }

  private static long lastIndex(Path file) throws IOException {
    String name = file.getFileName().toString();
    return name.contains("inprogress")
        ? firstIndex(file) + keepWholeEntries(file) - 1
        : Long.parseLong(name.substring(name.indexOf('-') + 1));
  }

  /**
   * Counts the entries, without one that was cut short. Such a write ends at a sector boundary, and
   * was never acknowledged. Ratis would take it for damage, as it still does every other fault.
   */
  private static int keepWholeEntries(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int written = bytes.length;
    while (written > 0 && bytes[written - 1] == 0) {
      written--;
    }
    int count = 0;
    for (int start = HEADER_BYTES; start < written; count++) {
      CodedInputStream in = CodedInputStream.newInstance(bytes, start, bytes.length - start);
      long length = Integer.toUnsignedLong(in.readRawVarint32());
      long end = start + in.getTotalBytesRead() + length + Integer.BYTES;
      if (end > written && (end > bytes.length || !hasChecksum(bytes, start, (int) end))) {
        if (written % SECTOR_BYTES == 0) {
          try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(start).force(true);
          }
        }
        break;
      }
      start = (int) end;
    }
    return count;
  }

  /** A whole entry also reaches into the zeros, if its checksum ends in one. */
  private static boolean hasChecksum(byte[] bytes, int start, int end) {
    int checksumAt = end - Integer.BYTES;
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, start, checksumAt - start);
    return (int) checksum.getValue() == ByteBuffer.wrap(bytes).getInt(checksumAt);
  }
}
