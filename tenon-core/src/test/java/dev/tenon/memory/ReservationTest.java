package dev.tenon.memory;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReservationTest {
    @Test
    void growthPastWhatWasPinnedTakesOnlyTheRest() {
        MemoryBudget budget = new MemoryBudget(1000);
        Reservation reservation = budget.openAccount().reserve("a table");
        assertThat(reservation.tryPin(700)).isTrue();

        reservation.grow(710);

        assertThat(budget.reservedBytes()).isEqualTo(710);
    }

    @Test
    void refusedGrowthLeavesWhatWasPinned() {
        MemoryBudget budget = new MemoryBudget(1000);
        Reservation reservation = budget.openAccount().reserve("a table");
        assertThat(reservation.tryPin(700)).isTrue();

        assertThat(reservation.tryGrow(1001, null)).isFalse();

        assertThat(reservation.bytes()).isZero();
        assertThat(budget.reservedBytes()).isEqualTo(700);
    }
}
