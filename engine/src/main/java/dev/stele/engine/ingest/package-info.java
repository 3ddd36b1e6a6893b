/**
 * The options that Stream Load and routine load share, and the running of routine load jobs: who
 * consumes which partition, and the consumers. It reaches Kafka only through {@link
 * dev.stele.engine.ingest.Topic}, and may use loads, SQL's binder and everything beneath them.
 */
@NullMarked
package dev.stele.engine.ingest;

import org.jspecify.annotations.NullMarked;
