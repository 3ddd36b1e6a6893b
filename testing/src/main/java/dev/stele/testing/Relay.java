package dev.stele.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** A loopback relay to a test's server, which can lose what it carries and cut its connections. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final Thread acceptor;
  private final AtomicLong repliedBytes = new AtomicLong();
  private final AtomicLong lostBytes = new AtomicLong();
  private final AtomicLong requestBytesToCarry = new AtomicLong(Long.MAX_VALUE);
  private volatile boolean losingReplies;

  public Relay(int serverPort) throws IOException {
    acceptor =
        untilCut(
            () -> {
              while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                synchronized (this) {
                  sockets.addAll(List.of(client, server));
                }
                untilCut(() -> pump(client, server, false));
                untilCut(() -> pump(server, client, true));
              }
            });
  }

  public String address() {
    return listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort();
  }

  public void loseReplies() {
    losingReplies = true;
  }

  public void loseRequestsAfter(long bytes) {
    requestBytesToCarry.set(bytes);
  }

  public long repliedBytes() {
    return repliedBytes.get();
  }

  public long lostBytes() {
    return lostBytes.get();
  }

  /** Breaks the connections that it has, and carries new ones faithfully. */
  public synchronized void reset() {
    try {
      for (Socket socket : sockets) {
        socket.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    losingReplies = false;
    loseRequestsAfter(Long.MAX_VALUE);
  }

  public void cut() {
    try {
      listener.close();
      // The port takes connections for as long as a thread is still inside accept.
      acceptor.join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    reset();
  }

  @Override
  public void close() {
    cut();
  }

  private void pump(Socket from, Socket to, boolean replies) throws IOException {
    InputStream in = from.getInputStream();
    byte[] buffer = new byte[1 << 16];
    for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
      if (replies ? losingReplies : requestBytesToCarry.addAndGet(-length) < 0) {
        lostBytes.addAndGet(length);
      } else {
        to.getOutputStream().write(buffer, 0, length);
        repliedBytes.addAndGet(replies ? length : 0);
      }
    }
  }

  private static Thread untilCut(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException expected) {
                // Cutting the relay ends each of its threads this way.
              }
            });
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private interface Work {
    void run() throws IOException;
  }
}
