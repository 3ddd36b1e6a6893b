package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table of the build side and streams the probe side past it.
 *
 * @param residual the rest of the condition, over the probe side's columns and the payload
 * @param payload the build side's columns that the table keeps
 * @param nullAware whether a NULL in the one key makes an unmatched row's mark NULL
 */
public record HashJoin(
    Mode mode,
    PhysicalPlan probe,
    PhysicalPlan build,
    List<JoinKey> keys,
    Expression residual,
    List<Variable> payload,
    @Nullable Variable mark,
    boolean nullAware,
    double estimatedRows)
    implements PhysicalPlan {

  /** A kind of join, together with the side that it builds. */
  public enum Mode {
    INNER,
    PROBE_OUTER,
    BUILD_OUTER,
    FULL,
    SEMI,
    ANTI,
    MARK,
    /** The build rows that some probe row matches. */
    BUILD_SEMI,
    /** The build rows that no probe row matches. */
    BUILD_ANTI;

    static Mode of(JoinKind kind, boolean buildsLeft) {
      return switch (kind) {
        case INNER -> INNER;
        case LEFT -> buildsLeft ? BUILD_OUTER : PROBE_OUTER;
        case RIGHT -> buildsLeft ? PROBE_OUTER : BUILD_OUTER;
        case FULL -> FULL;
        case SEMI -> buildsLeft ? BUILD_SEMI : SEMI;
        case ANTI -> buildsLeft ? BUILD_ANTI : ANTI;
        case MARK -> MARK;
      };
    }

    public boolean outputsPairs() {
      return this == INNER || this == PROBE_OUTER || this == BUILD_OUTER || this == FULL;
    }

    public boolean keepsUnmatchedProbeRows() {
      return this == PROBE_OUTER || this == FULL || this == ANTI || this == MARK;
    }

    /** Whether it matters which probe rows have matched. */
    public boolean tracksProbeRows() {
      return this == SEMI || keepsUnmatchedProbeRows();
    }

    /** Whether it matters which build rows have matched. */
    public boolean tracksBuildRows() {
      return this == BUILD_OUTER || this == FULL || this == BUILD_SEMI || this == BUILD_ANTI;
    }
  }

  public boolean hasResidual() {
    return !residual.equals(Literal.TRUE);
  }

  /** False if it is enough to know whether a key is present. */
  public boolean needsBuildRows() {
    return hasResidual() || mode.outputsPairs() || mode.tracksBuildRows();
  }

  @Override
  public List<Variable> outputs() {
    if (mode == Mode.BUILD_SEMI || mode == Mode.BUILD_ANTI) {
      return payload;
    }
    List<Variable> outputs = new ArrayList<>(probe.outputs());
    if (mode.outputsPairs()) {
      outputs.addAll(payload);
    }
    if (mark != null) {
      outputs.add(mark);
    }
    return outputs;
  }

  @Override
  public List<PhysicalPlan> inputs() {
    return List.of(probe, build);
  }

  @Override
  public boolean colocated() {
    return !nullAware && probe.bucketing().isColocatedWith(build.bucketing(), keys);
  }

  @Override
  public Bucketing bucketing() {
    Bucketing streamed = probe.bucketing();
    return switch (mode) {
      case INNER -> streamed.withEqual(keys);
      case PROBE_OUTER, SEMI, ANTI, MARK -> streamed;
      case BUILD_OUTER, BUILD_SEMI, BUILD_ANTI -> {
        Bucketing held = build.bucketing();
        yield streamed.isColocatedWith(held, keys) ? held : Bucketing.NONE;
      }
      case FULL -> Bucketing.NONE;
    };
  }

  @Override
  public String describe() {
    return String.format(
        Locale.ROOT,
        "Join %s%s%s%s estimate=%.0f",
        mode.name().toLowerCase(Locale.ROOT).replace('_', '-'),
        colocated() ? " colocated" : "",
        keys.isEmpty() ? "" : " on " + Explain.list(keys),
        hasResidual() ? " where " + residual : "",
        estimatedRows);
  }
}
