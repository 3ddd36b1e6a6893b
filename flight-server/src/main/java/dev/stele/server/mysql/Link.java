package dev.stele.server.mysql;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.settings.MySqlVariables;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A client's connection, with blocking reads and writes for the one thread that serves it. The
 * handler's methods run on a network thread.
 */
final class Link extends ChannelInboundHandlerAdapter {
  private static final int MOST_LOGIN_BYTES = 16 << 10;

  /** Reading goes on during a statement, since only a read shows that the client has gone. */
  private static final int MOST_UNREAD = 16;

  private static final Duration LAST_WORDS = Duration.ofSeconds(5);

  private final Channel channel;
  private final Answer answer = new Answer();
  private volatile int mostBytes = MOST_LOGIN_BYTES;

  // Guarded by this.
  private final Deque<Packet> unread = new ArrayDeque<>();
  private Predicate<Packet> shortcut = _ -> false;
  private Runnable stopWork = () -> {};
  private boolean idle;
  private long lastHeard;
  private @Nullable SteleException broken;
  private @Nullable SteleException stopped;

  Link(Channel channel) {
    this.channel = channel;
  }

  Answer answer() {
    return answer;
  }

  int mostBytes() {
    return mostBytes;
  }

  String origin() {
    return ((InetSocketAddress) channel.remoteAddress()).getAddress().getHostAddress();
  }

  boolean isEncrypted() {
    return channel.pipeline().get(SslHandler.class) != null;
  }

  /**
   * Lets the client send whole statements.
   *
   * @param quick is offered each packet that comes while the thread waits for one, on the network
   *     thread, and says whether it has written the answer
   */
  synchronized void admit(Predicate<Packet> quick) {
    mostBytes = MySqlVariables.MAX_PACKET_BYTES;
    shortcut = quick;
  }

  /** Names what stops the current work if the client goes. */
  synchronized void whenGone(Runnable stop) {
    stopWork = stop;
    stopped = null;
    check(broken);
  }

  /** Ends a wait for the client to read, because the work has been stopped. */
  synchronized void stop(SteleException cause) {
    stopped = cause;
    notifyAll();
  }

  /** Sends what has been written, and waits for the next packet, which the caller closes. */
  Packet receive(Duration patience) {
    flush();
    synchronized (this) {
      lastHeard = System.nanoTime();
      for (idle = true; unread.isEmpty(); ) {
        Duration left = patience.minusNanos(System.nanoTime() - lastHeard);
        if (broken != null || !left.isPositive()) {
          idle = false;
          check(broken);
          throw new SteleException(ErrorCode.UNAVAILABLE, "The client was silent for too long");
        }
        await(left);
      }
      idle = false;
      channel.config().setAutoRead(true);
      answer.replyTo(unread.getFirst());
      return unread.removeFirst();
    }
  }

  /** Sends what has been written, and waits while the client is behind. */
  void send() {
    flush();
    synchronized (this) {
      while (!channel.isWritable()) {
        check(broken);
        check(stopped);
        await(Duration.ofMinutes(1));
      }
    }
  }

  /** Says why, if there is a reason, and closes the connection. */
  void hangUp(@Nullable SteleException reason) {
    if (reason != null) {
      answer.error(reason);
    }
    breakOff(new SteleException(ErrorCode.CANCELLED, "The connection was closed"));
    synchronized (this) {
      unread.forEach(Packet::close);
      unread.clear();
    }
    if (channel.isOpen()) {
      var _ = channel.writeAndFlush(answer.take()).addListener(ChannelFutureListener.CLOSE);
      Runnable close =
          () -> {
            var _ = channel.close();
          };
      var _ = channel.eventLoop().schedule(close, LAST_WORDS.toSeconds(), TimeUnit.SECONDS);
    }
  }

  @Override
  public synchronized void channelRead(ChannelHandlerContext context, Object message) {
    Packet packet = (Packet) message;
    if (broken != null) {
      packet.close();
    } else if (idle && unread.isEmpty() && channel.isWritable() && isAnsweredAtOnce(packet)) {
      lastHeard = System.nanoTime();
      packet.close();
      flush();
    } else {
      packet.rewind();
      unread.addLast(packet);
      channel.config().setAutoRead(unread.size() < MOST_UNREAD);
      notifyAll();
    }
  }

  @Override
  public synchronized void channelWritabilityChanged(ChannelHandlerContext context) {
    notifyAll();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    breakOff(new SteleException(ErrorCode.CANCELLED, "The client has gone"));
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    breakOff(
        cause instanceof DecoderException && cause.getCause() instanceof SteleException known
            ? known
            : new SteleException(ErrorCode.UNAVAILABLE, "The connection failed: " + cause, cause));
  }

  private boolean isAnsweredAtOnce(Packet packet) {
    answer.replyTo(packet);
    return shortcut.test(packet);
  }

  private void flush() {
    if (answer.size() > 0) {
      var _ = channel.writeAndFlush(answer.take());
    }
  }

  private synchronized void breakOff(SteleException cause) {
    if (broken == null) {
      broken = cause;
      // Stopping a query may wait, which a network thread must not.
      Thread.ofVirtual().start(stopWork);
      notifyAll();
    }
  }

  private synchronized void await(Duration longest) {
    try {
      TimeUnit.NANOSECONDS.timedWait(this, longest.toNanos());
    } catch (InterruptedException e) {
      throw new SteleException(ErrorCode.CANCELLED, "The connection's thread was interrupted", e);
    }
  }

  private static void check(@Nullable SteleException failure) {
    if (failure != null) {
      throw failure;
    }
  }
}
