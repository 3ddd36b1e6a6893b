package dev.stele.catalogs.text;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.catalogs.column.Field;
import dev.stele.catalogs.column.FileFormat;
import dev.stele.catalogs.column.FormatFile;
import dev.stele.catalogs.column.Offsets;
import dev.stele.engine.function.cast.Casts;
import dev.stele.engine.load.format.CsvFormat;
import dev.stele.engine.load.format.CsvPieces;
import dev.stele.engine.load.format.CsvReader;
import dev.stele.engine.load.format.CsvSample;
import dev.stele.engine.load.format.Delimiter;
import dev.stele.engine.load.format.FieldMapping;
import dev.stele.engine.load.format.RowSink;
import dev.stele.engine.load.format.Separators;
import dev.stele.engine.load.format.TypeGuess;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.StringVectorBuilder;
import dev.stele.engine.vector.Vector;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CSV, read by the parser that loads use. */
public final class CsvText implements TextFile.Dialect {
  private static final int SAMPLE_BYTES = 1 << 20;

  private final TextBytes text;
  private final CsvFormat format;
  private final FieldMapping mapping;
  private final List<CsvPieces.Piece> pieces;
  private final Offsets pieceBytes;
  private final long firstByte;

  private CsvText(
      TextBytes text,
      CsvFormat format,
      List<Field> fields,
      List<CsvPieces.Piece> pieces,
      long textLength) {
    this.text = text;
    this.format = format;
    this.mapping = mapping(fields.stream().map(Field::type).toList());
    this.pieces = pieces;
    this.pieceBytes = new Offsets(pieces.stream().mapToLong(CsvPieces.Piece::length));
    this.firstByte = textLength - pieceBytes.total();
  }

  /**
   * Reads a file through.
   *
   * @param fields if there are none, they are found from the header and the values
   */
  public static FormatFile open(TextBytes text, FileFormat.Csv csv, List<Field> fields)
      throws IOException {
    CsvFormat format = format(text, csv);
    List<String> first = fields.isEmpty() ? firstRecord(text, format, csv) : List.of();
    List<TypeGuess> guesses = Stream.generate(TypeGuess::new).limit(first.size()).toList();
    FieldMapping mapping =
        fields.isEmpty()
            ? mapping(Collections.nCopies(first.size(), DataType.INT))
            : new FieldMapping(List.of(), List.of(), fields.size());
    List<CsvPieces.Piece> pieces = new ArrayList<>();
    LongStream.Builder rows = LongStream.builder();
    AtomicLong counted = new AtomicLong();
    RowSink sink =
        (batch, _) -> {
          counted.addAndGet(batch.size());
          for (int i = 0; i < guesses.size(); i++) {
            guesses.get(i).add((StringVector) batch.column(i));
          }
        };
    try (Counted in = new Counted(text.open())) {
      CsvReader reader = new CsvReader(in, format, csv.headerLines());
      if (csv.named()) {
        reader.nextRecord();
      }
      CsvPieces cutter = reader.pieces();
      for (CsvPieces.Piece piece; (piece = cutter.next(mapping, sink)) != null; ) {
        pieces.add(piece);
        rows.add(counted.getAndSet(0));
      }
      List<Field> found = fields.isEmpty() ? describe(first, csv.named(), guesses) : fields;
      return new TextFile(
          found, new Offsets(rows.build()), new CsvText(text, format, found, pieces, in.count));
    }
  }

  @Override
  public List<StringVector> split(int index) {
    CsvPieces.Piece piece = pieces.get(index);
    List<StringVectorBuilder> columns =
        Stream.generate(StringVectorBuilder::new).limit(mapping.fieldCount()).toList();
    CsvPieces.parse(
        format,
        piece,
        text.read(firstByte + pieceBytes.start(index), piece.length()),
        mapping,
        (batch, _) -> {
          for (int i = 0; i < columns.size(); i++) {
            columns.get(i).append(batch.column(i));
          }
        });
    return columns.stream().map(StringVectorBuilder::build).toList();
  }

  @Override
  public Vector parse(StringVector fields, DataType type) {
    return Casts.cast(fields, DataType.STRING, type, Scratch.forRows(fields.size()));
  }

  private static CsvFormat format(TextBytes text, FileFormat.Csv csv) throws IOException {
    byte[] sample;
    try (InputStream in = text.open()) {
      sample = in.readNBytes(SAMPLE_BYTES);
    }
    Delimiter lineEnd = Delimiter.parse(CsvSample.lineEnd(sample));
    Function<Delimiter, CsvFormat> separatedBy =
        separator ->
            new CsvFormat(
                separator, lineEnd, delimiter(csv.enclose()), delimiter(csv.escape()), false);
    return csv.separator().isEmpty()
        ? Separators.find(sample, csv.headerLines(), separatedBy, "column_separator")
        : separatedBy.apply(Delimiter.parse(csv.separator()));
  }

  private static @Nullable Delimiter delimiter(@Nullable Character character) {
    return character == null ? null : Delimiter.parse(character.toString());
  }

  private static List<String> firstRecord(TextBytes text, CsvFormat format, FileFormat.Csv csv)
      throws IOException {
    try (InputStream in = text.open()) {
      List<String> first = new CsvReader(in, format, csv.headerLines()).nextRecord();
      if (csv.named() && first.stream().anyMatch(name -> name.contains("\uFFFD"))) {
        throw new SteleException(
            ErrorCode.MALFORMED_INPUT, "its header is not UTF-8 text. Save it as UTF-8");
      }
      if (csv.named() && first.stream().filter(String::isBlank).count() > 1) {
        throw new SteleException(
            ErrorCode.MALFORMED_INPUT,
            "its first row leaves several columns unnamed. Drop any lines above the header with skip_lines");
      }
      return first;
    }
  }

  private static List<Field> describe(List<String> first, boolean named, List<TypeGuess> guesses) {
    List<Field> fields = new ArrayList<>();
    for (TypeGuess guess : guesses) {
      String name = named ? first.get(fields.size()).strip() : "";
      fields.add(
          Field.of(
              name.isEmpty() ? "c" + (fields.size() + 1) : name,
              guess.type().orElse(Field.UNKNOWN)));
    }
    return fields;
  }

  private static FieldMapping mapping(List<DataType> types) {
    return FieldMapping.byPosition(
        types.stream()
            .map(type -> new ColumnDescriptor(0, "field", type, true, null, ""))
            .toList());
  }

  /** Counts the bytes that the reader takes, which it does only in bulk. */
  private static final class Counted extends FilterInputStream {
    long count;

    Counted(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
      int read = super.read(into, at, length);
      count += Math.max(0, read);
      return read;
    }
  }
}
