package dev.stele.trino;

import dev.stele.trino.settings.SteleConfig;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import java.util.Map;

/** Makes a connector for each catalog that has {@code connector.name=stele}. */
final class SteleConnectorFactory implements ConnectorFactory {
  @Override
  public String getName() {
    return "stele";
  }

  @Override
  public Connector create(String catalog, Map<String, String> config, ConnectorContext context) {
    return new SteleConnector(SteleConfig.of(config), context.getNodeManager());
  }
}
