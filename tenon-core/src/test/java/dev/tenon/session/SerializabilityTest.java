package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.error.ErrorCode;
import dev.tenon.io.LocalFileStore;
import dev.tenon.testing.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs seeded random transactions on several threads, and then searches for a serial order in which a model gives every answer
 * that they got. Each table holds one number, and each write makes it a function of the old one, so a lost update, a write skew
 * or a phantom leaves no such order. {@code -Dseed} and {@code -Dseeds} choose the seeds; they fix the work, not the interleaving.
 */
class SerializabilityTest {
    private static final int THREADS = 4;
    private static final int TRANSACTIONS = 20;
    private static final List<String> NAMES = List.of("a", "b", "c", "d");
    private static final long MODULUS = 1_000_003;
    private static final List<String> MISSING = List.of("no such table");

    @TempDir
    Path folder;

    /** A statement, and its effect on the model, which maps the tables that exist to their numbers. */
    private record Step(String sql, Function<Map<String, Long>, List<String>> model) {}

    /** A transaction that committed. {@code start} and {@code end} are ticks of a shared counter. */
    private record Committed(List<Step> steps, List<List<String>> answers, long start, long end) {
        boolean replays(Map<String, Long> tables) {
            return steps.stream()
                    .map(step -> step.model().apply(tables))
                    .toList()
                    .equals(answers);
        }
    }

    static LongStream seeds() {
        long first = Long.getLong("seed", 0);
        return LongStream.range(first, first + Long.getLong("seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void someSerialOrderExplainsEveryAnswer(long seed) {
        boolean stored = seed % 2 == 0;
        try (WatchedDatabase database =
                stored ? new WatchedDatabase(new LocalFileStore(false), folder) : new WatchedDatabase()) {
            Map<String, Long> initial = new TreeMap<>();
            for (String name : NAMES) {
                database.run("CREATE TABLE " + name + " AS SELECT 1::BIGINT AS n");
                initial.put(name, 1L);
            }
            AtomicLong clock = new AtomicLong();
            List<Committed> history = IntStream.range(0, THREADS)
                    .mapToObj(thread -> CompletableFuture.supplyAsync(
                            () -> runClient(database.database(), new Random(seed * THREADS + thread), clock),
                            work -> new Thread(work).start()))
                    .toList()
                    .stream()
                    .flatMap(client -> client.join().stream())
                    .collect(Collectors.toCollection(ArrayList::new));
            assertThat(history).hasSizeGreaterThan(THREADS * TRANSACTIONS / 3);
            run(
                            database.database().openSession(),
                            NAMES.stream().map(SerializabilityTest::read).toList(),
                            clock)
                    .ifPresent(history::add);

            assertThat(hasSerialOrder(history, initial, new HashSet<>()))
                    .as("a serial order of %s", history)
                    .isTrue();
            NAMES.forEach(name -> database.run("DROP TABLE IF EXISTS " + name));
            database.assertNothingIsHeld("dropping all tables");
            assertThat(stored ? Sql.files(folder) : List.<String>of()).isEmpty();
        }
    }

    private static List<Committed> runClient(Database database, Random random, AtomicLong clock) {
        List<Committed> history = new ArrayList<>();
        try (Session session = database.openSession()) {
            session.set("threads", "1");
            for (int count = 0; count < TRANSACTIONS; count++) {
                int length = random.nextBoolean() ? 1 : 2 + random.nextInt(3);
                run(
                                session,
                                Stream.generate(() -> randomStep(random))
                                        .limit(length)
                                        .toList(),
                                clock)
                        .ifPresent(history::add);
            }
        }
        return history;
    }

    /** A single step runs in auto-commit, where no conflict is allowed. */
    private static Optional<Committed> run(Session session, List<Step> steps, AtomicLong clock) {
        long start = clock.incrementAndGet();
        session.setAutoCommit(steps.size() == 1);
        try {
            List<List<String>> answers =
                    steps.stream().map(step -> answer(session, step.sql())).toList();
            session.setAutoCommit(true);
            return Optional.of(new Committed(steps, answers, start, clock.incrementAndGet()));
        } catch (DatabaseException failure) {
            if (steps.size() == 1 || !failure.sqlState().equals("40001")) {
                throw failure;
            }
            Sql.run(session, "ROLLBACK");
            return Optional.empty();
        }
    }

    private static List<String> answer(Session session, String sql) {
        try {
            return Sql.run(session, sql);
        } catch (DatabaseException failure) {
            if (failure.sqlState().equals(ErrorCode.UNKNOWN_TABLE.sqlState())) {
                return MISSING;
            }
            throw failure;
        }
    }

    private static Step randomStep(Random random) {
        String target = NAMES.get(random.nextInt(NAMES.size()));
        String source = NAMES.get(random.nextInt(NAMES.size()));
        long constant = random.nextInt(1000);
        return switch (random.nextInt(12)) {
            case 0 -> new Step("SHOW TABLES", tables -> List.copyOf(tables.keySet()));
            case 1 -> change("DROP TABLE IF EXISTS " + target, List.of(), tables -> tables.remove(target));
            case 2, 3 ->
                change(
                        "CREATE TABLE IF NOT EXISTS %s AS SELECT %d::BIGINT AS n".formatted(target, constant),
                        List.of(),
                        tables -> tables.putIfAbsent(target, constant));
            case 4 ->
                change(
                        "CREATE OR REPLACE TABLE %s AS SELECT n + %d AS n FROM %s".formatted(target, constant, source),
                        List.of(source),
                        tables -> tables.put(target, tables.get(source) + constant));
            case 5, 6, 7 -> read(source);
            default ->
                change(
                        "UPDATE %s SET n = (n * 31 + (SELECT max(n) FROM %s) + %d) %% %d"
                                .formatted(target, source, constant, MODULUS),
                        List.of(target, source),
                        tables -> tables.put(
                                target, (tables.get(target) * 31 + tables.get(source) + constant) % MODULUS));
        };
    }

    private static Step read(String name) {
        return new Step(
                "FROM main." + name,
                tables -> tables.containsKey(name) ? List.of(tables.get(name).toString()) : MISSING);
    }

    private static Step change(String sql, List<String> needed, Consumer<Map<String, Long>> effect) {
        return new Step(sql, tables -> {
            if (!tables.keySet().containsAll(needed)) {
                return MISSING;
            }
            effect.accept(tables);
            return List.of();
        });
    }

    /** Depth-first search. A transaction may come next only if no other remaining one had ended before it started. */
    private static boolean hasSerialOrder(List<Committed> remaining, Map<String, Long> tables, Set<List<?>> visited) {
        if (!visited.add(List.of(remaining.stream().map(Committed::start).toList(), tables))) {
            return false;
        }
        long firstEnd = remaining.stream().mapToLong(Committed::end).min().orElse(0);
        for (Committed next : remaining) {
            if (next.start() < firstEnd) {
                Map<String, Long> after = new TreeMap<>(tables);
                if (next.replays(after)
                        && hasSerialOrder(
                                remaining.stream()
                                        .filter(later -> later.start() != next.start())
                                        .toList(),
                                after,
                                visited)) {
                    return true;
                }
            }
        }
        return remaining.isEmpty();
    }
}
