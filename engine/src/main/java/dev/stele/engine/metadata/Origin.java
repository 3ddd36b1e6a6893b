package dev.stele.engine.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/** What a change to a table's rows comes from, which its commit records so that it lands once. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Origin.Upkeep.class),
  @JsonSubTypes.Type(Origin.Loads.class),
  @JsonSubTypes.Type(Origin.Messages.class),
  @JsonSubTypes.Type(Origin.Seal.class)
})
public sealed interface Origin {
  /** The server's own work. */
  record Upkeep() implements Origin {}

  /** A batch of a routine load job. */
  record Messages(Advance advance) implements Origin {}

  /** All that a job in replicate mode has shown of a partition since its last seal. */
  record Seal(Advance advance) implements Origin {}

  /** One load, or a group of small ones, which commit together or not at all. */
  record Loads(List<LabelCommit> labels) implements Origin {
    public Loads {
      labels = List.copyOf(labels);
    }
  }
}
