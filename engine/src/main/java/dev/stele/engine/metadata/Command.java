package dev.stele.engine.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/**
 * A change to the metadata. The log stores commands as JSON, so the names of their records and of
 * those records' components are part of the stored format.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(CatalogCommand.class),
  @JsonSubTypes.Type(DataCommand.class),
  @JsonSubTypes.Type(TransactionCommand.class),
  @JsonSubTypes.Type(HolderCommand.class),
  @JsonSubTypes.Type(ClusterCommand.class),
  @JsonSubTypes.Type(LakeCommand.class),
  @JsonSubTypes.Type(RoutineCommand.class),
  @JsonSubTypes.Type(AccountCommand.class)
})
public sealed interface Command
    permits CatalogCommand,
        DataCommand,
        TransactionCommand,
        HolderCommand,
        ClusterCommand,
        LakeCommand,
        RoutineCommand,
        AccountCommand {}
