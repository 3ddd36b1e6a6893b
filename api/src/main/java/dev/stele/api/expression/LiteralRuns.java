package dev.stele.api.expression;

import com.fasterxml.jackson.databind.util.StdConverter;
import dev.stele.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON of a long list of literals, which names a type once for each run of its values. */
public final class LiteralRuns {
  /** Values of one type. */
  public record Run(DataType type, List<@Nullable Object> values) {}

  private LiteralRuns() {}

  /** Jackson calls this to write. */
  public static final class Packer extends StdConverter<List<Literal>, List<Run>> {
    @Override
    public List<Run> convert(List<Literal> literals) {
      List<Run> runs = new ArrayList<>();
      Run run = null;
      for (Literal literal : literals) {
        if (run == null || !run.type().equals(literal.type())) {
          run = new Run(literal.type(), new ArrayList<>());
          runs.add(run);
        }
        run.values().add(literal.value());
      }
      return runs;
    }
  }

  /** Jackson calls this to read. */
  public static final class Unpacker extends StdConverter<List<Run>, List<Literal>> {
    @Override
    public List<Literal> convert(List<Run> runs) {
      List<Literal> literals = new ArrayList<>();
      runs.forEach(
          run -> run.values().forEach(value -> literals.add(new Literal(run.type(), value))));
      return literals;
    }
  }
}
