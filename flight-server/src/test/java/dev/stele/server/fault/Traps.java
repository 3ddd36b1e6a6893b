package dev.stele.server.fault;

import dev.stele.history.Workers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** Lets a fault strike at an exact event, on the thread that reaches it. One is set at a time. */
final class Traps {
  private final AtomicReference<Trap> set = new AtomicReference<>();

  private record Trap(
      BiPredicate<Machine, Event> when, Consumer<Machine> action, CompletableFuture<Machine> at) {}

  /** Waits for such an event on a node that is up, acts on that node there, and returns it. */
  Machine spring(BiPredicate<Machine, Event> when, Consumer<Machine> action) {
    Trap trap = new Trap(when, action, new CompletableFuture<>());
    set.set(trap);
    try {
      Workers.await("the fault's moment has come", trap.at::isDone);
      return trap.at.join();
    } finally {
      set.set(null);
    }
  }

  /** Waits for such an event, and makes the call or the sync that it is part of fail. */
  Machine spoil(BiPredicate<Machine, Event> when) {
    return spring(when, _ -> {});
  }

  /** Says whether the trap sprang. */
  boolean reach(Machine machine, Event event) {
    Trap trap = set.get();
    if (trap == null
        || !machine.isUp()
        || !trap.when.test(machine, event)
        || !set.compareAndSet(trap, null)) {
      return false;
    }
    try {
      trap.action.accept(machine);
      trap.at.complete(machine);
    } catch (RuntimeException e) {
      trap.at.completeExceptionally(e);
    }
    return true;
  }
}
