package dev.stele.server.peer;

import dev.stele.api.Json;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.NodeAddress;
import dev.stele.server.tls.Tls;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The member that {@code --join} names. */
public final class Seed {
  static final String JOIN = "join";
  static final String ADDRESSES = "addresses";

  /** The calls that any member answers, and so need name none. */
  static final Set<String> METHODS = Set.of(JOIN, ADDRESSES);

  private static final Logger LOG = LoggerFactory.getLogger(Seed.class);
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration PAUSE = Duration.ofMillis(200);

  /** Nodes are often started together, so the seed may not be up yet. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final NodeAddress address;
  private final ClusterSecret secret;
  private final @Nullable Tls tls;

  public Seed(NodeAddress address, ClusterSecret secret, @Nullable Tls tls) {
    this.address = address;
    this.secret = secret;
    this.tls = tls;
  }

  /** Asks for a place in the seed's cluster, until it is given or refused. */
  public Admission apply(Applicant applicant) {
    Hello hello =
        new Hello("", Hello.NOBODY, applicant.incarnation(), applicant.address(), Hello.NOBODY);
    byte[] request = Json.write(applicant);
    return persist(
        () -> Json.read(call(hello, JOIN, request), Admission.class),
        first -> LOG.warn("{} Trying for {} s.", first.getMessage(), PATIENCE.toSeconds()));
  }

  /**
   * For a node that is a member already: tells the seed where it is now, and learns where the
   * others are. Fails with UNAVAILABLE if the seed is down.
   */
  public void revisit(Roster roster, NodeAddress own) {
    roster.learn(whereabouts(roster, own));
  }

  /** Revisits a seed that is not up yet, while the node goes on with the addresses that it has. */
  public void revisitLater(Roster roster, NodeAddress own) {
    Runnable visit =
        () -> {
          try {
            roster.learn(persist(() -> whereabouts(roster, own), _ -> {}));
          } catch (SteleException e) {
            LOG.info("The node named by --join is not needed unless all have moved", e);
          }
        };
    Thread.ofPlatform().daemon().name("peer-seed").start(visit);
  }

  private Roster.Whereabouts whereabouts(Roster roster, NodeAddress own) {
    byte[] answer = call(roster.hello(own, Hello.NOBODY), ADDRESSES, new byte[0]);
    return Json.read(answer, Roster.Whereabouts.class);
  }

  private static <T> T persist(Supplier<T> request, Consumer<SteleException> whenFirstDown) {
    long started = System.nanoTime();
    for (boolean first = true; ; first = false) {
      try {
        return request.get();
      } catch (SteleException e) {
        if (!isTransient(e) || System.nanoTime() - started > PATIENCE.toNanos()) {
          throw e;
        }
        if (first && e.getCause() instanceof IOException) {
          whenFirstDown.accept(e);
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }
  }

  private byte[] call(Hello hello, String method, byte[] request) {
    Reply reply;
    try (Wire wire = connect()) {
      reply = wire.greet(secret, hello);
      if (reply.isDone()) {
        reply = wire.call(method, request, CALL_TIMEOUT);
      }
    } catch (IOException e) {
      throw cannotJoin(
          ErrorCode.UNAVAILABLE,
          "Its peer port, %d, does not answer (%s).".formatted(address.peerPort(), e),
          e);
    }
    if (!reply.isDone()) {
      SteleException refusal = reply.failure();
      throw cannotJoin(refusal.code(), refusal.getMessage(), refusal);
    }
    return reply.body();
  }

  /** A node opens its peer port first, so one with only its Flight port open will have none. */
  private Wire connect() throws IOException {
    boolean serving = isOpen(address.flightPort());
    try {
      return Wire.connect(address.host(), address.peerPort(), CONNECT_TIMEOUT, tls);
    } catch (ConnectException e) {
      if (serving && isOpen(address.flightPort())) {
        throw cannotJoin(
            ErrorCode.ACCESS_DENIED,
            "It accepts no joins, as its peer port, %d, is closed. Restart it with %s set."
                .formatted(address.peerPort(), ClusterSecret.VARIABLE),
            e);
      }
      throw e;
    }
  }

  private boolean isOpen(int port) {
    try (var _ = Wire.connect(address.host(), port, CONNECT_TIMEOUT, null)) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private static boolean isTransient(SteleException failure) {
    return failure.code() == ErrorCode.UNAVAILABLE || failure.code() == ErrorCode.OUTCOME_UNKNOWN;
  }

  private SteleException cannotJoin(ErrorCode code, String why, Throwable cause) {
    return new SteleException(code, "Cannot join " + address + ". " + why, cause);
  }
}
