package dev.stele.engine.load.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.api.table.TableName;
import dev.stele.engine.TestEngine;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.load.format.CsvFormat;
import dev.stele.engine.load.format.CsvReader;
import dev.stele.engine.load.format.Delimiter;
import dev.stele.engine.load.format.FieldMapping;
import dev.stele.engine.load.format.RowSink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Loads into the table "t" as Stream Load does: CSV, parsed by several threads. */
final class CsvLoads {
  static final TableName TABLE = TableName.internal("test", "t");

  private CsvLoads() {}

  static LoadOptions partial(String... columns) {
    return LoadOptions.DEFAULT.withPartial(true).withColumns(List.of(columns));
  }

  static long load(TestEngine db, LoadOptions options, String csv) {
    try (Load load = begin(db, options, csv)) {
      return load.commit();
    }
  }

  /** A load that has all its rows, and has yet to commit. */
  static Load begin(TestEngine db, LoadOptions options, String csv) {
    Load load = db.session().beginLoad(TABLE, options);
    try {
      CsvFormat format = CsvFormat.quoted(Delimiter.parse(","), Delimiter.NEWLINE);
      new CsvReader(new ByteArrayInputStream(csv.getBytes(UTF_8)), format, 0)
          .readInto(RowSink.into(load), FieldMapping.byPosition(load.columns()), 3);
      return load;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (RuntimeException e) {
      load.close();
      throw e;
    }
  }
}
