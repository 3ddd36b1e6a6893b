package dev.stele.server.flight;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.client.wire.Reply;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.session.Session;
import dev.stele.engine.statement.PortableQuery;
import dev.stele.engine.statement.Result;
import dev.stele.server.flight.ClusterLeases.Pin;
import dev.stele.server.flight.ScanTokens.ScanToken;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Issues tickets for results, and serves them. In a cluster a query's ticket holds its plan, so any
 * node can give the same rows from the same snapshot. Thread-safe.
 */
final class LeasedResults {
  private static final List<Long> WHOLE = List.of();

  /** The query of a token that stands for a snapshot alone. */
  private static final String NO_QUERY = "";

  private final Metadata metadata;
  private final Peers peers;
  private final ScanTokens tokens;
  private final ClusterLeases leases;

  /** The leases that have been read since the last sweep, and how many readers each has now. */
  private final Map<Pin, Integer> readers = new ConcurrentHashMap<>();

  LeasedResults(Metadata metadata, Peers peers, byte[] ticketKey, InstantSource clock) {
    this.metadata = metadata;
    this.peers = peers;
    tokens = new ScanTokens(ticketKey);
    leases = new ClusterLeases(metadata, peers, clock);
  }

  /**
   * Takes a result over, and returns a part for each tablet of it, or one for all of it.
   *
   * @param lasting whether even a single part should outlive this node
   */
  List<Reply.Part> lease(Result.Rows rows, String badge, boolean lasting) {
    if (!(rows instanceof Result.QueryRows query)) {
      String lease = leases.add(ScanLease.of(rows, List.of(WHOLE)));
      ScanToken token = new ScanToken(badge, peers.self(), lease, 0, WHOLE, null);
      return List.of(new Reply.Part(tokens.sign(token), List.of()));
    }
    List<Long> tablets = query.localTablets();
    List<List<Long>> parts =
        tablets.isEmpty() ? List.of(WHOLE) : tablets.stream().map(List::of).toList();
    Pin pin = new Pin(leases.add(ScanLease.of(rows, parts)), query.snapshot().sequence());
    PortableQuery portable = metadata.isAlone() ? null : query.portable();
    boolean alone = portable == null;
    String packed = portable == null ? null : ScanTokens.pack(portable);
    ScanLocations locations =
        alone || tablets.isEmpty()
            ? null
            : new ScanLocations(query.plan(), query.snapshot(), peers);
    if (locations != null || (lasting && !alone)) {
      Peers.await(leases.share(List.of(pin)));
    }
    List<Reply.Part> signed = new ArrayList<>();
    for (List<Long> part : parts) {
      ScanToken token =
          new ScanToken(badge, peers.self(), pin.lease(), pin.snapshot(), part, packed);
      signed.add(
          new Reply.Part(
              tokens.sign(token),
              locations == null ? List.of() : locations.assign(part.getFirst())));
    }
    return signed;
  }

  /** Gives the reader the rows that the ticket stands for, and holds the lease meanwhile. */
  void read(String ticket, Session session, Consumer<Result.Rows> reader) {
    ScanToken token = verify(ticket, session.rights().badge());
    if (NO_QUERY.equals(token.query())) {
      throw ScanTokens.invalid();
    }
    try (Leases<ScanLease>.Hold hold = hold(token)) {
      Result.Rows rows =
          hold.value()
              .rows(
                  snapshot ->
                      session.plan(
                          ScanTokens.unpack(Objects.requireNonNull(token.query())), snapshot));
      countReaders(token, 1);
      try {
        reader.accept(
            rows instanceof Result.QueryRows query && !token.tablets().isEmpty()
                ? new TabletRows(query, token.tablets().getFirst())
                : rows);
      } finally {
        countReaders(token, -1);
      }
      if (hold.value().finish(token.tablets())) {
        hold.expireAfter(ClusterLeases.RETRY_TIME);
        readers.remove(pin(token), 0);
      }
    }
  }

  /** Leases the newest snapshot, under a token that is renewed and released as a ticket is. */
  Reply.Pinned pin(String badge) {
    metadata.sync();
    SnapshotLease snapshot = metadata.lease();
    Pin pin = new Pin(leases.add(ScanLease.on(snapshot)), snapshot.snapshot().sequence());
    Peers.await(leases.share(List.of(pin)));
    ScanToken token =
        new ScanToken(badge, peers.self(), pin.lease(), pin.snapshot(), WHOLE, NO_QUERY);
    return new Reply.Pinned(tokens.sign(token), pin.snapshot());
  }

  /** Works on a {@linkplain #pin pinned} snapshot, whose files stay until the work returns. */
  <T> T atSnapshot(String snapshot, String badge, Function<SnapshotLease, T> work) {
    ScanToken token = verify(snapshot, badge);
    if (!NO_QUERY.equals(token.query())) {
      throw ScanTokens.invalid();
    }
    try (Leases<ScanLease>.Hold hold = hold(token);
        SnapshotLease lease = hold.value().share()) {
      return work.apply(lease);
    }
  }

  Peers peers() {
    return peers;
  }

  void renew(String ticket, String badge) {
    ScanToken token = verify(ticket, badge);
    try (Leases<ScanLease>.Hold hold = hold(token)) {
      hold.value().renew();
      hold.expireAfter(ClusterLeases.IDLE_TIME);
      if (token.query() != null) {
        Peers.await(leases.share(List.of(pin(token))));
      }
    }
  }

  void release(String ticket, String badge) {
    leases.release(verify(ticket, badge).lease());
  }

  /** Stops those who are reading a query's tickets, and releases them. */
  void cancel(String ticket, Session session) {
    read(
        ticket,
        session,
        rows -> {
          if ((rows instanceof TabletRows tablet ? tablet.query() : rows)
              instanceof Result.QueryRows query) {
            session.stop(query);
          }
        });
    release(ticket, session.rights().badge());
  }

  /** Lets go of expired leases, and renews those that are being read at their other keepers. */
  void sweep() {
    leases.sweep();
    List<Pin> read = List.copyOf(readers.keySet());
    read.forEach(pin -> readers.remove(pin, 0));
    if (!read.isEmpty()) {
      var _ = leases.share(read);
    }
  }

  private ScanToken verify(String ticket, String badge) {
    ScanToken token = tokens.verify(ticket);
    if (!token.badge().equals(badge)) {
      throw new SteleException(
          ErrorCode.ACCESS_DENIED,
          "The ticket was issued to another user, or before a privilege was revoked");
    }
    return token;
  }

  private Leases<ScanLease>.Hold hold(ScanToken token) {
    if (token.query() != null) {
      return leases.hold(pin(token), token.planner());
    }
    if (token.planner() != peers.self()) {
      throw new SteleException(
          ErrorCode.INVALID_TICKET, "This ticket can be read only at the server that issued it.");
    }
    return leases.holdOwn(token.lease());
  }

  private void countReaders(ScanToken token, int change) {
    if (token.query() != null) {
      readers.merge(pin(token), change, Integer::sum);
    }
  }

  private static Pin pin(ScanToken token) {
    return new Pin(token.lease(), token.snapshot());
  }
}
