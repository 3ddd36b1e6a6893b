package dev.stele.server.http;

import dev.stele.api.error.SteleException;
import dev.stele.client.wire.FlightData;
import dev.stele.engine.exec.spill.SpilledInput;
import dev.stele.engine.ingest.Options;
import dev.stele.engine.ingest.TextFormats;
import dev.stele.engine.load.format.ColumnarReader;
import dev.stele.engine.load.format.CsvFormat;
import dev.stele.engine.load.format.CsvReader;
import dev.stele.engine.load.format.JsonFormat;
import dev.stele.engine.load.format.JsonReader;
import dev.stele.engine.load.format.NamedFields;
import dev.stele.engine.load.format.RowSink;
import dev.stele.engine.load.transform.Intake;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.source.external.ExternalTable;
import dev.stele.engine.vector.Batch;
import dev.stele.server.arrow.ArrowInput;
import dev.stele.server.arrow.IpcMessages;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;

/** How the body of a Stream Load holds its rows. */
sealed interface BodyFormat {
  /** Reads all of a body that is not empty. Instants are read as times in the zone. */
  void read(InputStream body, Intake intake, StreamLoad.Host host, ZoneId zone) throws IOException;

  static BodyFormat of(Options headers) {
    String name =
        headers.choice(
            "format",
            "csv",
            "csv_with_names",
            "csv_with_names_and_types",
            "json",
            "parquet",
            "orc",
            "arrow");
    if (!name.equals("json")) {
      TextFormats.refuseJson(headers);
    }
    if (!name.startsWith("csv")) {
      headers.refuse("skip_lines", "0", "It needs format: csv.");
    }
    return switch (name) {
      case "csv" -> Csv.of(headers, 0);
      case "csv_with_names" -> Csv.of(headers, 1);
      case "csv_with_names_and_types" -> Csv.of(headers, 2);
      case "json" -> new Json(TextFormats.json(headers));
      case "arrow" -> new Arrow();
      default -> new Columnar(name);
    };
  }

  /**
   * Delimited text.
   *
   * @param headerRecords how many records before the data hold names or types
   */
  record Csv(CsvFormat format, long skipLines, int headerRecords) implements BodyFormat {
    static Csv of(Options headers, int headerRecords) {
      long skipLines = headers.number("skip_lines", 0, Integer.MAX_VALUE).orElse(0L);
      return new Csv(TextFormats.csv(headers), headerRecords > 0 ? 0 : skipLines, headerRecords);
    }

    @Override
    public void read(InputStream body, Intake intake, StreamLoad.Host host, ZoneId zone)
        throws IOException {
      CsvReader reader = new CsvReader(body, format, skipLines);
      List<String> header = headerRecords > 0 ? reader.nextRecord() : List.of();
      for (int record = 1; record < headerRecords; record++) {
        reader.nextRecord();
      }
      reader.readInto(intake.textSink(), intake.mapping(header), host.threads());
    }
  }

  /** JSON values, with or without blanks between them. */
  record Json(JsonFormat format) implements BodyFormat {
    @Override
    public void read(InputStream body, Intake intake, StreamLoad.Host host, ZoneId zone)
        throws IOException {
      new JsonReader(body, format)
          .readInto(intake.textSink(), intake.mapping(format), host.threads());
    }
  }

  /** A Parquet or ORC file. Its index is at its end, so all of it goes to disk first. */
  record Columnar(String name) implements BodyFormat {
    @Override
    public void read(InputStream body, Intake intake, StreamLoad.Host host, ZoneId zone)
        throws IOException {
      try (SpilledInput copy = new SpilledInput(host.engine().spills())) {
        Path path = copy.fill(body).toAbsolutePath();
        try {
          ExternalTable file = host.engine().lakes().file(path, name);
          ColumnarReader reader =
              new ColumnarReader(file, zone, intake.wanted(), intake.plan().isNamed());
          reader.readInto(intake.sink(reader.types()), host.threads());
        } catch (SteleException e) {
          // The copy's name means nothing to the client.
          throw new SteleException(
              e.code(), e.getMessage().replace(path.toString(), "the body"), e);
        }
      }
    }
  }

  /** Arrow's streaming format. Flink sends several streams, one after another. */
  record Arrow() implements BodyFormat {
    @Override
    public void read(InputStream body, Intake intake, StreamLoad.Host host, ZoneId zone)
        throws IOException {
      try (MemoryReservation memory = intake.textSink().newReservation()) {
        IpcMessages messages = new IpcMessages(body, memory);
        for (FlightData first = messages.get(); first != null; first = messages.get()) {
          readStream(new ArrowInput(first, messages), intake);
        }
        messages.requireEnd();
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    }

    private static void readStream(ArrowInput input, Intake intake) {
      NamedFields fields =
          new NamedFields(input.names(), input.types(), intake.wanted(), intake.plan().isNamed());
      int[] read = fields.read().stream().mapToInt(Integer::intValue).toArray();
      RowSink sink = intake.sink(fields.types());
      for (Batch batch = input.next(); batch != null; batch = input.next()) {
        sink.append(fields.complete(batch.project(read)), input::rowName);
      }
    }
  }
}
