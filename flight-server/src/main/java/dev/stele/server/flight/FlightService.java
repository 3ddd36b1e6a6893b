package dev.stele.server.flight;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.wire.FlightProtocol;
import dev.stele.engine.Engine;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.server.tls.Tls;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The Flight endpoint of a server. Each call has a thread of its own, on which it reads, works and
 * writes in order; the network threads only move bytes.
 */
public final class FlightService implements AutoCloseable {
  private static final int MAX_CALLS = 4096;
  private static final long STACK_BYTES = 16 << 20;
  private static final int SWEEP_SECONDS = 10;
  private static final int STOP_SECONDS = 10;

  private final MemoryBudget memory;
  private final Logins logins;
  private final LeasedResults results;
  private final ExecutorService workers =
      new ThreadPoolExecutor(
          0,
          MAX_CALLS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          Thread.ofPlatform().daemon().name("flight-", 1).stackSize(STACK_BYTES).factory());
  private final ScheduledExecutorService sweeper =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("flight-sweeper").factory());
  private final Server server;
  private final boolean encrypted;

  private FlightService(
      Engine engine, InetSocketAddress address, byte[] ticketKey, @Nullable Tls tls) {
    encrypted = tls != null;
    results =
        new LeasedResults(engine.metadata(), engine.peers(), ticketKey, InstantSource.system());
    memory = engine.memory();
    logins = new Logins(engine, InstantSource.system());
    server =
        NettyServerBuilder.forAddress(address)
            .sslContext(tls == null ? null : tls.forGrpc())
            .directExecutor()
            .addService(methods())
            .flowControlWindow(FlightProtocol.WINDOW_BYTES)
            .maxInboundMessageSize(FlightProtocol.MAX_MESSAGE_BYTES)
            .keepAliveTime(FlightProtocol.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(FlightProtocol.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
            .permitKeepAliveTime(FlightProtocol.KEEP_ALIVE_SECONDS / 6, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .build();
  }

  /**
   * Listens at the address; port 0 takes any free one. The caller still owns the engine.
   *
   * @param ticketKey the same on every node; null on one that can have no peers
   */
  public static FlightService start(
      Engine engine, String host, int port, byte @Nullable [] ticketKey, @Nullable Tls tls)
      throws IOException {
    byte[] key = ticketKey == null ? ScanTokens.randomKey() : ticketKey;
    FlightService service = new FlightService(engine, new InetSocketAddress(host, port), key, tls);
    service.server.start();
    var _ =
        service.sweeper.scheduleWithFixedDelay(
            service::sweep, SWEEP_SECONDS, SWEEP_SECONDS, TimeUnit.SECONDS);
    return service;
  }

  public int port() {
    return server.getPort();
  }

  /** Cancels every call, and waits for them to let go of the engine. */
  @Override
  public void close() {
    server.shutdownNow();
    sweeper.shutdownNow();
    workers.shutdown();
    try {
      server.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
      workers.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private ServerServiceDefinition methods() {
    QueryCalls queries = new QueryCalls(results, encrypted ? "grpc+tls://" : "grpc+tcp://");
    return ServerServiceDefinition.builder(FlightProtocol.SERVICE)
        .addMethod(FlightProtocol.served(FlightProtocol.PING), FlightService::answerPing)
        .addMethod(FlightProtocol.served(FlightProtocol.HANDSHAKE), onWorker(logins::handshake))
        .addMethod(
            FlightProtocol.served(FlightProtocol.GET_FLIGHT_INFO), loggedIn(queries::getFlightInfo))
        .addMethod(FlightProtocol.served(FlightProtocol.GET_SCHEMA), loggedIn(queries::getSchema))
        .addMethod(FlightProtocol.served(FlightProtocol.DO_GET), loggedIn(queries::doGet))
        .addMethod(FlightProtocol.served(FlightProtocol.DO_PUT), loggedIn(PutCall::serve))
        .addMethod(
            FlightProtocol.served(FlightProtocol.DO_ACTION),
            loggedIn(new ActionCalls(logins, results)::doAction))
        .addMethod(
            FlightProtocol.served(FlightProtocol.DO_EXCHANGE),
            loggedIn((call, login) -> new ExchangeCall(call, login.session(), results).serve()))
        .build();
  }

  /** On the network thread, so that a server with no worker to spare still answers. */
  private static ServerCall.Listener<byte[]> answerPing(
      ServerCall<byte[], List<ByteBuffer>> call, Metadata headers) {
    call.close(Status.OK, new Metadata());
    return new ServerCall.Listener<>() {};
  }

  private ServerCallHandler<byte[], List<ByteBuffer>> loggedIn(
      BiConsumer<IncomingCall, Login> handler) {
    return onWorker(
        call -> {
          try (Leases<Login>.Hold login = logins.authenticate(call)) {
            handler.accept(call, login.value());
          }
        });
  }

  private ServerCallHandler<byte[], List<ByteBuffer>> onWorker(Consumer<IncomingCall> handler) {
    return (serverCall, headers) -> {
      IncomingCall call = new IncomingCall(serverCall, headers, memory);
      try {
        workers.execute(() -> call.serve(handler));
      } catch (RejectedExecutionException _) {
        call.fail(
            new SteleException(
                ErrorCode.LIMIT_EXCEEDED,
                "The server already has its limit of %d open connections, results and loads"
                    .formatted(MAX_CALLS)));
      }
      return call;
    };
  }

  private void sweep() {
    logins.sweep();
    results.sweep();
  }
}
