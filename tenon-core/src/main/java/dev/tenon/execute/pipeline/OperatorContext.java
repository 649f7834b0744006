package dev.tenon.execute.pipeline;

import dev.tenon.function.Environment;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.Reservation;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;

/** What the operators of one plan node share with the rest of their query. */
public record OperatorContext(
        int batchSize, Environment environment, MemoryAccount memory, Scheduler scheduler, OperatorProfile profile) {
    /** An empty reservation, whose peak counts towards the node's. */
    public Reservation reserve(String purpose) {
        Reservation reservation = memory.reserve(purpose);
        profile.track(reservation);
        return reservation;
    }

    /** A stage whose time counts towards the node's. */
    public Stage stage(Runnable work) {
        return Stage.of(() -> {
            long start = System.nanoTime();
            work.run();
            profile.add(Counter.TIME, System.nanoTime() - start);
        });
    }
}
