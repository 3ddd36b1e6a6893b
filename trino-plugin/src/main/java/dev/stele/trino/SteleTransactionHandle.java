package dev.stele.trino;

import io.trino.spi.connector.ConnectorTransactionHandle;
import java.util.UUID;

/** Names a Trino transaction. */
public record SteleTransactionHandle(UUID id) implements ConnectorTransactionHandle {}
