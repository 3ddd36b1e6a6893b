package dev.stele.server.mysql;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.Engine;
import dev.stele.engine.statement.SessionState;
import dev.stele.server.tls.Tls;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The MySQL port of a server. Each connection has a thread of its own, and the network threads only
 * move bytes and answer key lookups.
 */
public final class MySqlService implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 4096;
  private static final int BACKLOG = 1024;
  private static final long STACK_BYTES = 16 << 20;
  private static final int STOP_SECONDS = 10;

  private final Engine engine;
  private final @Nullable Tls tls;
  private final PasswordKey passwordKey = new PasswordKey();
  private final EventLoopGroup network =
      new MultiThreadIoEventLoopGroup(
          Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
          Thread.ofPlatform().daemon().name("mysql-network-", 1).factory(),
          NioIoHandler.newFactory());
  private final ExecutorService conversations =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().daemon().name("mysql-", 1).stackSize(STACK_BYTES).factory());

  /** The numbers of the open connections. */
  private final Set<Integer> open = new HashSet<>();

  private int lastNumber;

  private MySqlService(Engine engine, @Nullable Tls tls) {
    this.engine = engine;
    this.tls = tls;
  }

  /** Listens at the address. The caller still owns the engine. */
  public static MySqlService start(Engine engine, String host, int port, @Nullable Tls tls)
      throws IOException {
    MySqlService service = new MySqlService(engine, tls);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(service.network)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_BACKLOG, BACKLOG)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childOption(
                ChannelOption.WRITE_BUFFER_WATER_MARK,
                new WriteBufferWaterMark(256 << 10, 512 << 10))
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    service.accept(channel);
                  }
                })
            .bind(host, port)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      service.close();
      throw new IOException(bound.cause());
    }
    return service;
  }

  /** Closes every connection, and waits for their statements to let go of the engine. */
  @Override
  public void close() {
    network.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
    conversations.shutdown();
    try {
      conversations.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void accept(Channel channel) {
    Link link = new Link(channel);
    if (tls != null) {
      channel.pipeline().addLast(new TlsSwitch(tls));
    }
    channel.pipeline().addLast(new PacketDecoder(engine.memory(), link::mostBytes), link);
    int number = takeNumber();
    if (number == 0) {
      link.hangUp(
          new SteleException(
              ErrorCode.LIMIT_EXCEEDED,
              "The server already has its limit of " + MAX_CONNECTIONS + " MySQL connections"));
      return;
    }
    conversations.execute(() -> converse(link, number));
  }

  private void converse(Link link, int number) {
    try {
      Handshake.Login login =
          new Handshake(link, engine, engine.connectionId(number), passwordKey, tls != null).run();
      new Conversation(link, login).run();
      link.hangUp(null);
    } catch (RuntimeException | OutOfMemoryError e) {
      link.hangUp(SteleException.from(e));
    } finally {
      synchronized (this) {
        open.remove(number);
      }
    }
  }

  /** One that no open connection has; 0 if there are too many. */
  private synchronized int takeNumber() {
    if (open.size() == MAX_CONNECTIONS) {
      return 0;
    }
    do {
      lastNumber = lastNumber % SessionState.MOST_CONNECTION_NUMBERS + 1;
    } while (!open.add(lastNumber));
    return lastNumber;
  }
}
