/** A real Kafka broker, for tests and benchmarks. It may use {@code testing}. */
@NullMarked
package dev.stele.streaming;

import org.jspecify.annotations.NullMarked;
