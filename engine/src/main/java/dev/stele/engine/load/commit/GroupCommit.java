package dev.stele.engine.load.commit;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.LabelCommit;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets small loads into a table that end on one node at about the same time share their segments,
 * syncs, copies and log entry. Each keeps its label. Thread-safe.
 */
final class GroupCommit {
  private static final Logger LOG = LoggerFactory.getLogger(GroupCommit.class);

  private final SegmentStore store;
  private final MemoryBudget memory;

  /** By the very definition under which the rows were converted. */
  private final LoadingCache<TableDescriptor, CommitLine<Member, Result>> lines =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(_ -> new CommitLine<>());

  /**
   * A load of whole rows that has written none, and displaces none.
   *
   * @param alone commits it by itself
   * @param committers makes one of its kind, for a group
   */
  record Member(
      LabelCommit label,
      LoadWriter rows,
      Interruption interruption,
      Runnable alone,
      Function<Interruption, Committer> committers) {}

  /** What came of a group, and why if it failed. */
  record Result(Submission.Outcome outcome, @Nullable SteleException failure) {
    /** For a member that has committed by itself, and knows what came of that. */
    static final Result ALONE = new Result(Submission.Outcome.NOT_TAKEN, null);
  }

  GroupCommit(SegmentStore store, MemoryBudget memory) {
    this.store = store;
    this.memory = memory;
  }

  /** Commits a member with others or else alone, and returns what came of the others' commit. */
  Result commit(TableDescriptor table, Member member) {
    Result result = lines.get(table).pass(member, members -> commit(table, members));
    if (result.outcome() == Submission.Outcome.NOT_TAKEN && result.failure() != null) {
      // A group fails as one, whichever member is to blame.
      LOG.debug("A group of loads into {} failed", table.name(), result.failure());
      member.alone().run();
    }
    return result;
  }

  private Result commit(TableDescriptor table, List<Member> members) {
    if (members.size() == 1) {
      members.getFirst().alone().run();
      return Result.ALONE;
    }
    Interruption any = Interruption.anyOf(members.stream().map(Member::interruption).toList());
    Committer committer = members.getFirst().committers().apply(any);
    LoadWriter writer = new LoadWriter(store, table, memory, any::check);
    try {
      members.forEach(member -> writer.append(member.rows()));
      committer.commit(members.stream().map(Member::label).toList(), writer.finish());
      return new Result(committer.outcome(), null);
    } catch (RuntimeException | Error e) {
      return new Result(committer.outcome(), SteleException.from(e));
    } finally {
      if (committer.outcome() == Submission.Outcome.NOT_TAKEN) {
        writer.discard();
      }
    }
  }
}
