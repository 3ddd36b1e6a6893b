package dev.stele.engine.metadata;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ViewDescriptor;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The stored form of log entries and of the whole state. The log adds the checksums.
 *
 * <pre>
 * entry    = version:u8  JSON of a Command
 * state    = version:u8  Header  database*  dropped*  Holders.Group*  OpenTransaction*  labels
 * database = DatabaseHeader  TableState.Stored*
 * dropped  = DroppedHeader  TableState.Stored*
 * </pre>
 *
 * <p>Each record of a state is its length as a big-endian i32, and then its JSON. {@link Labels}
 * gives the layout of the labels.
 */
final class MetadataFormat {
  private static final byte VERSION = 1;

  private record Header(
      long sequence,
      long nextObjectId,
      long nextTransactionId,
      Cluster.Stored cluster,
      int databases,
      int dropped,
      List<Holders.Fence> fences,
      int holderGroups,
      int transactions,
      Map<String, CatalogDefinition> catalogs,
      Map<Long, RoutineJob> jobs,
      Accounts accounts) {}

  private record DatabaseHeader(long id, String name, int tables, List<ViewDescriptor> views) {}

  private record DroppedHeader(
      RecycleBin.Receipt receipt, int tables, List<ViewDescriptor> views) {}

  private MetadataFormat() {}

  static byte[] entry(Command command) {
    byte[] json = Json.write(command);
    return ByteBuffer.allocate(1 + json.length).put(VERSION).put(json).array();
  }

  static Command command(byte[] entry) {
    checkVersion(entry[0]);
    return Json.read(Arrays.copyOfRange(entry, 1, entry.length), Command.class);
  }

  static void writeState(MetadataState state, OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    Snapshot snapshot = state.snapshot();
    List<Holders.Group> groups = snapshot.holders().groups();
    out.writeByte(VERSION);
    write(
        new Header(
            snapshot.sequence(),
            state.nextObjectId(),
            state.nextTransactionId(),
            snapshot.cluster().stored(),
            snapshot.databases().size(),
            snapshot.bin().items().size(),
            snapshot.holders().fences(),
            groups.size(),
            snapshot.transactions().all().size(),
            snapshot.catalogs(),
            snapshot.jobs().byId(),
            snapshot.accounts()),
        out);
    for (Database database : snapshot.databases().values()) {
      List<TableState> tables = database.tablesAndDrafts().toList();
      write(
          new DatabaseHeader(
              database.id(),
              database.name(),
              tables.size(),
              List.copyOf(database.views().values())),
          out);
      writeTables(tables, out);
    }
    for (RecycleBin.Item item : snapshot.bin().items()) {
      write(new DroppedHeader(item.receipt(), item.tables().size(), item.views()), out);
      writeTables(item.tables(), out);
    }
    for (Holders.Group group : groups) {
      write(group, out);
    }
    for (OpenTransaction open : snapshot.transactions().all()) {
      write(open, out);
    }
    state.labels().save(out);
    out.flush();
  }

  static MetadataState readState(InputStream stream, Path scratch) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    checkVersion(in.readByte());
    Header header = read(in, Header.class);
    PSortedMap<String, Database> databases = TreePMap.empty();
    for (int i = 0; i < header.databases(); i++) {
      Database database = readDatabase(in);
      databases = databases.plus(database.name(), database);
    }
    RecycleBin bin = RecycleBin.EMPTY;
    for (int i = 0; i < header.dropped(); i++) {
      DroppedHeader dropped = read(in, DroppedHeader.class);
      bin =
          bin.plus(
              new RecycleBin.Item(
                  dropped.receipt(), readTables(dropped.tables(), in), dropped.views()));
    }
    List<Holders.Group> groups = new ArrayList<>();
    for (int i = 0; i < header.holderGroups(); i++) {
      groups.add(read(in, Holders.Group.class));
    }
    OpenTransactions transactions = OpenTransactions.EMPTY;
    for (int i = 0; i < header.transactions(); i++) {
      transactions = transactions.with(read(in, OpenTransaction.class));
    }
    Labels labels = Labels.restore(in, scratch);
    return new MetadataState(
        new Snapshot(
            header.sequence(),
            databases,
            bin,
            header.cluster().restore(),
            Holders.restore(groups, header.fences()),
            transactions,
            TreePMap.from(header.catalogs()),
            new RoutineJobs(TreePMap.from(header.jobs())),
            header.accounts()),
        labels,
        header.nextObjectId(),
        header.nextTransactionId());
  }

  private static Database readDatabase(DataInputStream in) throws IOException {
    DatabaseHeader header = read(in, DatabaseHeader.class);
    Database database = Database.empty(header.id(), header.name());
    for (ViewDescriptor view : header.views()) {
      database = database.with(view);
    }
    for (TableState table : readTables(header.tables(), in)) {
      database = database.with(table);
    }
    return database;
  }

  private static void writeTables(List<TableState> tables, DataOutputStream out)
      throws IOException {
    for (TableState table : tables) {
      write(table.stored(), out);
    }
  }

  private static List<TableState> readTables(int count, DataInputStream in) throws IOException {
    List<TableState> tables = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      tables.add(read(in, TableState.Stored.class).restore());
    }
    return tables;
  }

  private static void write(Object value, DataOutputStream out) throws IOException {
    byte[] json = Json.write(value);
    out.writeInt(json.length);
    out.write(json);
  }

  private static <T> T read(DataInputStream in, Class<T> type) throws IOException {
    return Json.read(in.readNBytes(in.readInt()), type);
  }

  private static void checkVersion(byte version) {
    if (version != VERSION) {
      throw new SteleException(
          ErrorCode.UNSUPPORTED_FORMAT,
          "The metadata has format version %d, and this release reads version %d. Use a newer one."
              .formatted(version, VERSION));
    }
  }
}
