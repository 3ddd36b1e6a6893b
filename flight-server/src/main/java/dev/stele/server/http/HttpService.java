package dev.stele.server.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.engine.Engine;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.session.Session;
import dev.stele.server.tls.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Listens for HTTP requests, and runs each on a thread of its own. */
public final class HttpService implements AutoCloseable {
  private static final int BACKLOG = 1024;
  private static final int SHUTDOWN_SECONDS = 5;
  private static final int MAX_CONNECTIONS = 4096;
  private static final int MAX_LOADS = 1024;

  static {
    // Without it, a small reply can wait 40 ms for the client to acknowledge the headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("jdk.httpserver.maxConnections", Integer.toString(MAX_CONNECTIONS));
  }

  private final Engine engine;
  private final StreamLoad.Host host;
  private final List<Route> routes;
  private final Runnable healthCheck;
  private final HttpServer server;
  private final Semaphore loads = new Semaphore(MAX_LOADS);
  private final ExecutorService requests =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("http-", 0).factory());
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().daemon().name("http-timer").factory());

  /** A method and the paths that it serves. */
  private record Route(String method, Pattern path, Handler handler) {
    Route(String method, String path, Handler handler) {
      this(method, Pattern.compile("/api/" + path.replace("*", "([^/]+)")), handler);
    }
  }

  private interface Handler {
    void serve(Request request, MatchResult path) throws IOException;
  }

  private HttpService(Engine engine, int threadsPerLoad, Runnable healthCheck, HttpServer server) {
    this.engine = engine;
    this.host = new StreamLoad.Host(engine, timer, threadsPerLoad, new RejectionLogs());
    this.routes = routes();
    this.healthCheck = healthCheck;
    this.server = server;
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Listens at the address. The health check fails with UNAVAILABLE unless the node can serve. */
  public static HttpService start(
      Engine engine,
      String host,
      int port,
      int threadsPerLoad,
      Runnable healthCheck,
      @Nullable Tls tls)
      throws IOException {
    HttpServer server = tls == null ? HttpServer.create() : secure(tls);
    server.bind(new InetSocketAddress(host, port), BACKLOG);
    HttpService service = new HttpService(engine, threadsPerLoad, healthCheck, server);
    server.setExecutor(service.requests);
    server.createContext("/", service::handle);
    server.start();
    return service;
  }

  /** Gives running requests a few seconds to finish, and then breaks their connections. */
  @Override
  public void close() {
    server.stop(SHUTDOWN_SECONDS);
    requests.close();
    timer.shutdownNow();
  }

  private static HttpServer secure(Tls tls) throws IOException {
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(new HttpsConfigurator(tls.serving()));
    return server;
  }

  private List<Route> routes() {
    Lookups lookups = new Lookups(engine);
    return List.of(
        new Route(
            "GET",
            Pattern.compile(ConsoleFiles.PATHS),
            (request, path) -> ConsoleFiles.serve(request, path.group(1))),
        new Route("GET", Pattern.compile("/metrics"), (request, _) -> replyMetrics(request)),
        new Route("GET", "health", (request, _) -> replyHealth(request)),
        new Route("PUT", "*/*/_stream_load", (request, path) -> load(request, tableOf(path))),
        new Route(
            "PUT",
            "*(?:/*)?/_stream_load_2pc",
            (request, path) -> endTransaction(request, path.group(1))),
        new Route(
            "GET",
            "_load_error_log",
            (request, _) ->
                request.replyText(
                    host.logs()
                        .read(request.login(engine).rights().badge(), request.parameter("file")))),
        new Route(
            "GET",
            "*/get_load_state",
            (request, path) -> lookups.loadState(request, path.group(1))),
        new Route("GET", "backends", (request, _) -> lookups.backends(request)),
        new Route("GET", "*/*/_schema", (request, path) -> lookups.schema(request, tableOf(path))),
        new Route(
            "GET",
            "enable_light_schema_change/*/*",
            (request, path) -> lookups.lightSchemaChange(request, tableOf(path))),
        new Route(
            "POST",
            "query/*/*",
            (request, path) ->
                new StatementRequest(request, request.login(engine))
                    .run(path.group(1), path.group(2))));
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Request request = new Request(exchange);
      try {
        request.refuseOtherSites();
        dispatch(request);
      } catch (SteleException e) {
        request.reply(statusOf(e.code()), Envelope.failure(e.getMessage()));
      }
    }
  }

  private void dispatch(Request request) throws IOException {
    for (Route route : routes) {
      Matcher path = route.path().matcher(request.path());
      if (path.matches()) {
        if (request.require(route.method())) {
          route.handler().serve(request, path);
        }
        return;
      }
    }
    request.reply(404, Envelope.failure("There is nothing at " + request.path()));
  }

  private void replyHealth(Request request) throws IOException {
    healthCheck.run();
    request.reply(200, Envelope.success(Map.of()));
  }

  private void replyMetrics(Request request) throws IOException {
    var _ = request.login(engine);
    request.replyText(MetricsPage.of(engine));
  }

  private void endTransaction(Request request, String database) throws IOException {
    Session session = request.login(engine);
    session.rights().requireWithin(Privilege.LOAD, database);
    new SecondPhase(request, session.transactions(), database).run();
  }

  private void load(Request request, TableName table) throws IOException {
    Session session = request.login(engine);
    if (!loads.tryAcquire()) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "The server already runs its limit of " + MAX_LOADS + " Stream Loads. Try again later.");
    }
    try {
      new StreamLoad(host, request, session).run(table);
    } finally {
      loads.release();
    }
  }

  private static TableName tableOf(MatchResult path) {
    return TableName.internal(path.group(1), path.group(2));
  }

  private static int statusOf(ErrorCode code) {
    return switch (code) {
      case AUTHENTICATION_FAILED -> 401;
      case ACCESS_DENIED -> 403;
      case DATABASE_NOT_FOUND, TABLE_NOT_FOUND -> 404;
      case INVALID_ARGUMENT, INVALID_LABEL -> 400;
      case UNAVAILABLE, LIMIT_EXCEEDED -> 503;
      default -> 500;
    };
  }
}
