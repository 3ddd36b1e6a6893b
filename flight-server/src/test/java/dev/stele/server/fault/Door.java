package dev.stele.server.fault;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The loopback port at which clients reach a node, the same in all its lives. Nothing that a killed
 * node's threads still say gets through it.
 */
final class Door implements AutoCloseable {
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile Behind behind;

  private record Behind(Life life, int port) {}

  Door() {
    try {
      listener = new ServerSocket(0, 200, InetAddress.ofLiteral(Machine.HOST));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.startVirtualThread(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  void leadTo(Life life, int port) {
    behind = new Behind(life, port);
  }

  /** Breaks every connection. */
  void cut() {
    sockets.forEach(this::drop);
  }

  @Override
  public void close() {
    drop(listener);
    cut();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        connect(listener.accept(), behind);
      } catch (IOException _) {
        // The listener was closed, or a client has left.
      }
    }
  }

  private void connect(Socket client, Behind target) throws IOException {
    if (target == null || target.life.hasEnded()) {
      client.close();
      return;
    }
    sockets.add(client);
    try {
      Socket server = new Socket(listener.getInetAddress(), target.port);
      sockets.add(server);
      Thread.startVirtualThread(() -> pump(client, server, target.life));
      Thread.startVirtualThread(() -> pump(server, client, target.life));
    } catch (IOException _) {
      drop(client);
    }
  }

  private void pump(Socket from, Socket to, Life life) {
    byte[] buffer = new byte[16 << 10];
    try {
      to.setTcpNoDelay(true);
      for (int count; (count = from.getInputStream().read(buffer)) > 0 && life.proceeds(); ) {
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException _) {
      // Either end sees the connection break.
    } finally {
      drop(from);
      drop(to);
    }
  }

  private void drop(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    sockets.removeIf(Socket::isClosed);
  }
}
