package dev.stele.server.fault;

import dev.stele.engine.metadata.DataCommand;
import dev.stele.engine.metadata.Origin;
import dev.stele.engine.metadata.TransactionCommand;
import dev.stele.server.fault.Event.Appended;
import dev.stele.server.fault.Event.Appending;
import dev.stele.server.fault.Event.Applied;
import dev.stele.server.fault.Event.Calling;
import dev.stele.server.fault.Event.Disk;
import dev.stele.server.fault.Event.Handled;
import dev.stele.server.fault.Event.Replied;
import java.util.List;
import java.util.Random;

/** Inflicts one fault at a time. It does not wait for repair, so the next one meets that. */
final class Nemesis {
  private static final String COPY = "replica.copy";

  /** The calls that loads and queries make all the time. */
  private static final List<String> METHODS =
      List.of(
          "raft.write",
          "raft.append",
          "raft.read-index",
          COPY,
          "claim.label",
          "claim.turn",
          "claim.end-turn",
          "fragment.step");

  private final Traps traps;
  private final Random random;
  private final Crashes crashes;
  private final Races races;
  private final DiskFaults disks;
  private final Reshaping reshaping;

  Nemesis(FaultyCluster cluster, Workload workload, Random random) {
    this.traps = cluster.traps();
    this.random = random;
    this.disks = new DiskFaults(cluster, workload, random);
    this.crashes = new Crashes(cluster, workload, disks, random);
    this.races = new Races(cluster, workload, random);
    this.reshaping = new Reshaping(cluster, workload, disks, random);
  }

  /** Returns whether the fault really struck. The caller heals the cluster. */
  boolean inflict(Fault fault) {
    String method = Workload.any(METHODS, random);
    return switch (fault) {
      case LOST_COMMIT_REPLY ->
          races.loseReply(it -> it instanceof Appended(var entry) && Event.commitsLoad(entry));
      case LOST_TRANSACTION_REPLY ->
          races.loseReply(it -> it instanceof Appended(var entry) && Event.stepsTransaction(entry));
      case LOST_PEER_REPLY -> traps.spoil((_, it) -> it.equals(new Handled(method))).isUp();
      case LATE_PEER_CALL ->
          traps.spoil((_, it) -> it instanceof Calling call && call.method().equals(method)).isUp();
      case LABEL_RACE -> races.raceLabel();
      case LABEL_REUSED_WHILE_CUT_OFF -> races.reuseLabel();

      case LEADER_KILLED_AT_CLAIM -> crashes.killLeader(new Handled("claim.label")::equals);
      case LEADER_KILLED_IN_PREPARE ->
          crashes.killLeader(it -> it instanceof Applied(TransactionCommand.Begin _));
      case LEADER_KILLED_AT_STAGING ->
          crashes.killLeader(it -> it instanceof Applied(TransactionCommand.Stage _));
      case LEADER_KILLED_IN_PRECOMMITTED ->
          crashes.killLeader(it -> it instanceof Applied(TransactionCommand.PreCommit _));
      case LEADER_KILLED_REPLICATING_COMMIT ->
          crashes.killLeader(
              it ->
                  it instanceof Replied(var name, var sent)
                      && name.equals("raft.append")
                      && Event.commitsLoad(sent));
      case LEADER_KILLED_IN_COMMITTED ->
          crashes.killLeader(
              it ->
                  it instanceof Applied(DataCommand.ChangeRows rows)
                      && rows.origin() instanceof Origin.Loads);
      case LEADER_KILLED_IN_VISIBLE ->
          crashes.killLeader(it -> it instanceof Appended(var entry) && Event.commitsLoad(entry));
      case LEADER_KILLED_IN_ABORTED ->
          crashes.killLeader(
              it ->
                  it instanceof Applied(TransactionCommand.Abort _)
                      || it instanceof Applied(TransactionCommand.Abandon _)
                      || it instanceof Applied(TransactionCommand.TimeOut _));
      case LEADER_PAUSED -> races.depose(true);
      case LEADER_CUT_OFF -> races.depose(false);

      case KILLED_AFTER_CREATING -> crashes.kill(Disk.CREATED::equals);
      case KILLED_WHILE_WRITING -> crashes.kill(Disk.HALF_WRITTEN::equals);
      case KILLED_BEFORE_SYNC -> crashes.kill(Disk.SYNCING::equals);
      case KILLED_BEFORE_FOLDER_SYNC -> crashes.kill(Disk.SYNCING_FOLDER::equals);
      case KILLED_BEFORE_RECEIPT -> crashes.kill(new Handled(COPY)::equals);
      case KILLED_AFTER_RECEIPT -> crashes.killReplicaBeforeCommit();
      case KILLED_BEFORE_COMMIT ->
          crashes.kill(it -> it instanceof Appending(var entry) && Event.commitsLoad(entry));
      case KILLED_WHILE_DELETING -> crashes.kill(Disk.DELETED::equals);
      case POWER_LOSS -> crashes.losePower(false);
      case POWER_LOSS_EVERYWHERE -> crashes.losePower(true);
      case ONLY_HOLDER_DOWN -> crashes.killOnlyHolder();

      case LOW_DISK -> disks.runLow();
      case FULL_DISK -> disks.fill();
      case FAILED_SYNC -> traps.spoil((_, it) -> it == Disk.SYNCING).isUp();
      case FAILED_FOLDER_SYNC -> traps.spoil((_, it) -> it == Disk.SYNCING_FOLDER).isUp();
      case FLIPPED_BIT -> disks.flip();

      case SCHEMA_CHANGED -> reshaping.changeSchema();
      case TABLE_RENAMED -> reshaping.rename();
      case TABLE_DROPPED -> reshaping.dropAndRecover();
      case TABLE_TRUNCATED -> reshaping.truncate();
      case REPLICA_COUNT_CHANGED -> reshaping.changeReplicaCount();
      case NODE_WIPED -> reshaping.replaceWiped();
      case NODE_ADDED -> reshaping.add();
      case NODE_DECOMMISSIONED -> reshaping.decommission();
    };
  }

  /** Has the product find and repair the flipped bits that nothing has read yet. */
  void mend() {
    disks.mend();
  }
}
