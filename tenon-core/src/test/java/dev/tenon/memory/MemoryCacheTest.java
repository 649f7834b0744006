package dev.tenon.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryCacheTest {
    private static final long LIMIT = 160_000;

    private final MemoryBudget budget = new MemoryBudget(LIMIT);
    private final MemoryCache cache = budget.cache();
    private final List<Integer> loads = new ArrayList<>();

    private record Sized(int id, long bytes) implements MemoryCache.Key<String> {
        @Override
        public long retainedBytes(String value) {
            return bytes;
        }
    }

    @Test
    void aValueInUseOutlastsAScanOfOthers() {
        for (int id = 1; id <= 100; id++) {
            get(0, 5000);
            get(id, 5000);
            assertThat(cache.cachedBytes()).isBetween(10_000L, LIMIT / 4);
        }
        get(1, 5000);
        assertThat(loads).containsOnlyOnce(0).endsWith(100, 1);
        assertThat(budget.reservedBytes()).isZero();
    }

    @Test
    void aPassOverManyFilesLeavesOtherValues() {
        get(0, 5000);
        List<CacheEntry<Object>> files = new ArrayList<>();
        for (int file = 0; file < 100; file++) {
            files.add(cache.newPerFileEntry());
            files.get(file).put("a footer", 5000);
        }
        get(0, 5000);

        assertThat(loads).containsExactly(0);
        assertThat(files).filteredOn(CacheEntry::isResident).hasSize(6);
    }

    @Test
    void aReservationEvictsAndTheCacheThenTakesOnlyFreeMemory() {
        get(0, 5000);
        try (Reservation all = budget.openAccount().reserve("a test")) {
            all.grow(LIMIT);
            get(0, 5000);
            assertThat(cache.cachedBytes()).isZero();
        }
        get(0, 5000);
        get(0, 5000);
        assertThat(loads).containsExactly(0, 0, 0);
    }

    @Test
    void anOversizedValueEvictsNothingAndIsNotLoadedAgainWhileInUse() {
        get(0, 5000);
        CacheEntry<Object> entry = cache.newEntry();
        Object inUse = entry.get(Object::new, value -> LIMIT);
        assertThat(entry.get(Object::new, value -> LIMIT)).isSameAs(inUse);
        get(0, 5000);
        assertThat(loads).containsExactly(0);
        assertThat(cache.cachedBytes()).isLessThan(6000);
    }

    private void get(int id, long bytes) {
        String value = cache.get(new Sized(id, bytes), () -> {
            loads.add(id);
            return "value " + id;
        });
        assertThat(value).isEqualTo("value " + id);
    }
}
