package dev.stele.engine.metadata;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/** The labels of committed loads, which are kept by time and never by count. Thread-safe. */
final class Labels {
  static final Duration RETENTION = Duration.ofDays(3);

  /** In commit order, so the expired ones come first. */
  private final SequencedMap<Transaction.Key, LabelCommit> commits = new LinkedHashMap<>();

  synchronized Optional<Transaction> find(Transaction.Key key, long nowMillis) {
    return Optional.ofNullable(commits.get(key))
        .filter(commit -> !commit.hasExpired(nowMillis))
        .map(LabelCommit::transaction);
  }

  /** Also forgets the labels that had expired by the time of this commit. */
  synchronized void add(LabelCommit commit) {
    while (!commits.isEmpty() && commits.firstEntry().getValue().hasExpired(commit.timeMillis())) {
      commits.pollFirstEntry();
    }
    commits.putLast(commit.transaction().key(), commit);
  }

  synchronized List<LabelCommit> all() {
    return List.copyOf(commits.values());
  }
}
