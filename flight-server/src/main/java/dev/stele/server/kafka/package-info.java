/** Reads Kafka topics for routine load jobs, with Kafka's own client. It may use the engine. */
@NullMarked
package dev.stele.server.kafka;

import org.jspecify.annotations.NullMarked;
