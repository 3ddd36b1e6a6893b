package dev.stele.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.api.error.SteleException;
import dev.stele.client.UpdateCount;
import dev.stele.engine.sql.parse.Script;
import java.io.BufferedWriter;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sql",
    description = "Runs SQL from -e, -f or standard input, or else prompts for it.",
    sortOptions = false)
final class SqlCommand implements Callable<Integer> {
  private static final String STANDARD_INPUT = "-";

  enum Format {
    TABLE,
    CSV,
    JSON
  }

  /** One {@code -e} or {@code -f}. */
  static final class Input {
    @Option(names = "-e", paramLabel = "SQL", description = "Statements, separated by semicolons.")
    String sql = "";

    @Option(names = "-f", paramLabel = "FILE", description = "A file of statements.")
    @Nullable String file;
  }

  /** Statements, and the file that they come from, if any. */
  private record Source(@Nullable String name, List<Script.Statement> statements) {}

  @ArgGroup(multiplicity = "0..*")
  List<Input> inputs = new ArrayList<>();

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), csv or json.")
  Format format = Format.TABLE;

  @Mixin DatabaseOptions target = new DatabaseOptions();

  /** Unlike System.out, this reports a full disk or a closed pipe. */
  private final Writer out =
      new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));

  @Override
  public Integer call() throws IOException {
    Console console = inputs.isEmpty() ? System.console() : null;
    List<Source> sources = new ArrayList<>();
    for (Input input : inputs) {
      sources.add(
          input.file == null ? new Source(null, Script.split(input.sql)) : read(input.file));
    }
    if (inputs.isEmpty() && console == null) {
      sources.add(read(STANDARD_INPUT));
    }
    try (Database database = target.open()) {
      for (Source source : sources) {
        run(database, source);
      }
      if (console != null) {
        new Shell(database, typed -> run(database, new Source(null, typed))).converse();
      }
    }
    return 0;
  }

  private static Source read(String file) {
    boolean piped = file.equals(STANDARD_INPUT);
    String name = piped ? "standard input" : file;
    try {
      byte[] bytes = piped ? System.in.readAllBytes() : Files.readAllBytes(Path.of(file));
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return new Source(name, Script.split(text.replaceFirst("^\uFEFF", "")));
    } catch (IOException | SteleException e) {
      throw Main.at(name, e);
    }
  }

  /** Stops at the first statement that fails. */
  private void run(Database database, Source source) throws IOException {
    for (Script.Statement statement : source.statements()) {
      try {
        execute(database, statement.sql());
      } catch (SteleException e) {
        throw source.name() == null
            ? e
            : Main.at(source.name() + ", statement on line " + statement.line(), e);
      }
    }
  }

  private void execute(Database database, String sql) throws IOException {
    RowPrinter printer =
        switch (format) {
          case TABLE -> new TablePrinter(out);
          case CSV -> new CsvPrinter(out);
          case JSON -> new JsonPrinter(out);
        };
    Optional<UpdateCount> count;
    try {
      count = database.execute(sql, printer);
    } finally {
      out.flush();
    }
    count.ifPresent(SqlCommand::remark);
  }

  private static void remark(UpdateCount count) {
    TerminalText.warn(count);
    if (count.label() != null) {
      System.err.println("Wrote " + TerminalText.rows(count) + " under label " + count.label());
    }
  }
}
