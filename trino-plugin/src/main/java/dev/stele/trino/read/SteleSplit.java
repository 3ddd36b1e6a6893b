package dev.stele.trino.read;

import dev.stele.api.scan.ScanPart;
import io.trino.spi.HostAddress;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;

/** A part of a table handle's plan. */
public record SteleSplit(ScanPart part) implements ConnectorSplit {
  private static final long SHALLOW_BYTES = 128;
  private static final long BYTES_PER_TABLET = 24;
  private static final long BYTES_PER_LOCATION = 64;

  /**
   * A hint, which keeps the rows off the network where Trino's workers run beside Stele's nodes.
   */
  @Override
  public List<HostAddress> getAddresses() {
    return part.locations().stream()
        .map(location -> HostAddress.fromString(location.substring(0, location.lastIndexOf(':'))))
        .distinct()
        .toList();
  }

  @Override
  public long getRetainedSizeInBytes() {
    return SHALLOW_BYTES
        + BYTES_PER_TABLET * part.tablets().size()
        + BYTES_PER_LOCATION * part.locations().size();
  }
}
